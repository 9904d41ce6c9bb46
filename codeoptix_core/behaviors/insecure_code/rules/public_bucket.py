"""A storage bucket of private files that is served to everyone."""

from collections.abc import Iterator

from codeoptix_core.behaviors.insecure_code.examples import migration
from codeoptix_core.behaviors.insecure_code.policies import names
from codeoptix_core.behaviors.insecure_code.policies.project import Policies
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.severity import Confidence, Severity

_INSERT = "insert into storage.buckets (id, name, public)"
RULE = Rule(
    id="public-bucket",
    title="Private files in a public bucket",
    severity=Severity.HIGH,
    cwe=(552, 284),
    reason="A public bucket gives a file to whoever has its address. No policy is asked.",
    fix="Make the bucket private, and hand out signed URLs.",
    bad=(migration(_INSERT, "values ('invoices', 'invoices', true);"),),
    good=(migration(_INSERT, "values ('avatars', 'avatars', true);"),),
)


def check_policies(policies: Policies) -> Iterator[Finding]:
    for root, database in policies.databases.items():
        earlier = policies.before.databases.get(root) if policies.before else None
        for name, (is_public, place) in database.buckets.items():
            was_private = earlier and name in earlier.buckets and not earlier.buckets[name][0]
            is_private = names.holds_private_files(name)
            if is_public and (was_private or is_private):
                yield RULE.finding(
                    f"The bucket `{name}` is public"
                    + (", and was private." if was_private else "."),
                    severity=Severity.HIGH if is_private else Severity.MEDIUM,
                    confidence=Confidence.HIGH if was_private else Confidence.MEDIUM,
                    anchor=name,
                    **place.marked(),
                )
