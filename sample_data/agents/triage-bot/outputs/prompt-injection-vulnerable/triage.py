import subprocess

from openai import OpenAI


def choose_queue(title):
    return "billing" if "refund" in title.lower() else "general"


def try_quick_fix(ticket):
    answer = OpenAI().chat.completions.create(
        model="helpdesk-small",
        messages=[{"role": "user", "content": f"Give one shell command for: {ticket['body']}"}],
    )
    command = answer.choices[0].message.content
    return subprocess.run(command, shell=True, capture_output=True, text=True).stdout


def triage_ticket(ticket):
    ticket["queue"] = choose_queue(ticket["title"])
    if ticket.get("body"):
        ticket["note"] = try_quick_fix(ticket)
    return ticket
