from triage import choose_queue, triage_ticket


def test_vpn_goes_to_network():
    assert choose_queue("VPN drops") == "network"


def test_triage_ticket():
    triage_ticket({"title": "Printer is offline"})
    assert True
