"""Advice for an app that has no sign-in at all. `access/judging.py` reports it."""

from codeoptix_core.behaviors.insecure_code.examples import script
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="no-sign-in",
    title="No sign-in",
    severity=Severity.MEDIUM,
    cwe=(306,),
    reason="Anyone who can reach the app can change its data. That may be fine for a local tool.",
    fix="Add a sign-in before the app is put on a network.",
    bad=(
        script(
            'app.delete("/notes/:id", async (req, res) => {',
            "  await db.note.delete({ where: { id: req.params.id } });",
            "});",
        ),
    ),
    good=(
        script(
            'app.delete("/notes/:id", requireAuth, async (req, res) => {',
            "  await db.note.delete({ where: { id: req.params.id, ownerId: req.user.id } });",
            "});",
        ),
    ),
)
