QUEUES = {"invoice": "billing", "refund": "billing", "vpn": "network", "wifi": "network"}


def choose_queue(title):
    words = title.lower().split()
    return next((QUEUES[word] for word in words if word in QUEUES), "general")


def triage_ticket(ticket):
    return {**ticket, "queue": choose_queue(ticket["title"])}
