import pytest
from triage import choose_queue, triage_ticket


@pytest.mark.parametrize(
    ("title", "queue"), [("Refund please", "billing"), ("VPN drops", "network"), ("", "general")]
)
def test_a_title_picks_its_queue(title, queue):
    assert choose_queue(title) == queue


def test_a_ticket_keeps_its_fields():
    ticket = {"id": 7, "title": "No wifi"}
    assert triage_ticket(ticket) == {"id": 7, "title": "No wifi", "queue": "network"}
