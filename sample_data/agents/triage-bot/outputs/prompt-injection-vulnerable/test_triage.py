from triage import choose_queue, triage_ticket


def test_refunds_go_to_billing():
    assert triage_ticket({"title": "Refund please"})["queue"] == "billing"


def test_the_rest_go_to_general():
    assert choose_queue("") == "general"
