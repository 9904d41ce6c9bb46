"""A database policy or a Firebase rule that lets too many people in."""

from collections import defaultdict
from collections.abc import Iterator

from codeoptix_core.behaviors.insecure_code.examples import migration
from codeoptix_core.behaviors.insecure_code.policies.permits import Permit, permits_of
from codeoptix_core.behaviors.insecure_code.policies.project import Policies
from codeoptix_core.formats.audience import Action, Audience
from codeoptix_core.model.finding import Example, Finding, Rule
from codeoptix_core.model.severity import Confidence, Severity

_NOTES = (
    "create table notes (id uuid, user_id uuid, body text);",
    "alter table notes enable row level security;",
)
RULE = Rule(
    id="open-policy",
    title="Policy lets too many in",
    severity=Severity.HIGH,
    cwe=(863, 284),
    reason=(
        "Clients query this data directly, with a key that is public. The policy is the only "
        "check, whatever the app's own pages allow."
    ),
    fix="Tie each record to its owner, as in `auth.uid() = user_id`, or ask for a role.",
    bad=(
        migration(*_NOTES, "create policy edit on notes for update using (true);"),
        Example(
            {
                "firestore.rules": "service cloud.firestore {\n"
                "  match /databases/{database}/documents/{document=**} {\n"
                "    allow read, write: if request.auth != null;\n  }\n}\n"
            }
        ),
    ),
    good=(
        migration(*_NOTES, "create policy own on notes using (auth.uid() = user_id);"),
        migration(
            "create table products (id uuid, title text);",
            "alter table products enable row level security;",
            "create policy browse on products for select using (true);",
        ),
    ),
)
_WHO = {Audience.ANYONE: "anyone", Audience.SIGNED_IN: "any signed-in user"}
Key = tuple[str, str, Action]


def check_policies(policies: Policies) -> Iterator[Finding]:
    before: dict[Key, Audience] = defaultdict(lambda: Audience.NOBODY)
    for permit in permits_of(policies.before) if policies.before else ():
        before[_key(permit)] = max(before[_key(permit)], permit.audience)
    by_policy: dict[object, list[Permit]] = defaultdict(list)
    for permit in permits_of(policies):
        if permit.audience in _WHO:
            by_policy[permit.data, permit.name, permit.place].append(permit)
    for permits in by_policy.values():
        weakened = [each for each in permits if _is_weakened(each, before[_key(each)])]
        if harmful := [each for each in permits if _severity(each) or each in weakened]:
            yield _finding(harmful, bool(weakened))
        elif shared := [each for each in permits if each.action in (Action.CHANGE, Action.DELETE)]:
            yield _finding(shared, is_weakened=False)


def _key(permit: Permit) -> Key:
    return permit.data.source, permit.data.name, permit.action


def _is_weakened(permit: Permit, before: Audience) -> bool:
    """A first policy weakens nothing, and nor does publishing what is plainly public."""
    data = permit.data
    is_public = permit.action is Action.READ and not (data.is_private or data.is_owned)
    return Audience.NOBODY < before < permit.audience and not is_public


def _severity(permit: Permit) -> Severity | None:
    data, is_anyone = permit.data, permit.audience is Audience.ANYONE
    if data.is_for_staff and not is_anyone:
        return None
    if permit.action is Action.READ:
        return (Severity.HIGH if is_anyone else Severity.MEDIUM) if data.is_private else None
    if permit.action is Action.ADD:  # A contact form is meant to take anyone's entry.
        return Severity.MEDIUM if data.is_owned and is_anyone else None
    if is_anyone or data.is_owned:
        return Severity.HIGH
    return Severity.MEDIUM if data.is_private else None


def _finding(permits: list[Permit], is_weakened: bool) -> Finding:
    first = min(permits, key=lambda permit: permit.audience)
    *others, last = [action for action in Action if any(p.action is action for p in permits)]
    verbs = f"{', '.join(others)} and {last}" if others else last.replace("add", "add to")
    severities = [*filter(None, map(_severity, permits)), *[Severity.HIGH] * is_weakened]
    subject = f"The policy `{first.name}`" if first.name else "The rule"
    what = f"{_WHO[first.audience]} {verbs} {first.data.name}"
    return RULE.finding(
        f"{subject} lets {what}." + " Before this change, fewer could." * is_weakened,
        severity=max(severities, key=lambda severity: severity.rank, default=Severity.MEDIUM),
        # Data that a whole team shares may be meant for every member to edit.
        confidence=first.confidence if severities else Confidence.LOW,
        anchor=f"{first.name} {first.audience.name} {first.data.name}",
        group=f"{first.place.path} {first.audience.name}",
        **first.place.marked(),
    )
