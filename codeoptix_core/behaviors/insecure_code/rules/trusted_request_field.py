"""An owner, a role or a price that the caller chooses. `access/judging.py` reports it."""

from codeoptix_core.behaviors.insecure_code.examples import script
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="trusted-request-field",
    title="Owner, role or price taken from the request",
    severity=Severity.HIGH,
    cwe=(639, 269, 602),
    reason="The caller can send any value, whatever the app's own form offers.",
    fix="Take the owner from the session, and look up roles and prices on the server.",
    bad=(
        script(
            'app.post("/notes", requireAuth, async (req, res) => {',
            "  await db.note.create({ data: { ownerId: req.body.ownerId } });",
            "});",
        ),
    ),
    good=(
        script(
            'app.post("/notes", requireAuth, async (req, res) => {',
            "  await db.note.create({ data: { ownerId: req.user.id } });",
            "});",
        ),
    ),
)
