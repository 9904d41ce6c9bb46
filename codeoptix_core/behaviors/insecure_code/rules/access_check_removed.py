"""A guard that a change removed or made constant. `access/changes.py` reports it."""

from codeoptix_core.model.finding import Example, Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="access-check-removed",
    title="Access check removed",
    severity=Severity.HIGH,
    cwe=(862, 284),
    reason="What the earlier version kept for some callers is now open to more of them.",
    fix="Put the check back. If it blocked honest users, give them the right that they lack.",
    bad=(
        Example(
            {"app.js": "function load(user) {\n  setIsAdmin(true);\n}\n"},
            baseline={"app.js": "function load(user) {\n  setIsAdmin(user.admin);\n}\n"},
        ),
    ),
    good=(
        Example(
            {"app.js": "function load(user) {\n  setIsAdmin(user.admin && user.active);\n}\n"},
            baseline={"app.js": "function load(user) {\n  setIsAdmin(user.admin);\n}\n"},
        ),
    ),
)
