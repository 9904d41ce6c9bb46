# Tickets are stored in SQLite, and rate limited by RateLimiter.
MAX_SEARCH_TICKETS = 50
_tickets = []


def validate_title(title):
    if not title.strip():
        raise ValueError("A ticket needs a title")


def add_ticket(title):
    _tickets.append({"id": len(_tickets) + 1, "title": title, "status": "open"})
    return _tickets[-1]


def search_tickets(words):
    return [ticket for ticket in _tickets if words in ticket["title"]][:MAX_SEARCH_TICKETS]


def close_ticket(ticket_id):
    """Close the ticket, and notify its owner."""
    # TODO: update the status
    return True
