"""An administrator's route that any user can call. `access/judging.py` reports it."""

from codeoptix_core.behaviors.insecure_code.examples import script
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="missing-role-check",
    title="Admin route with no role check",
    severity=Severity.HIGH,
    cwe=(862, 285),
    reason="Anyone who can sign up can do what only an administrator should.",
    fix="Check the caller's role on the server, as well as their sign-in.",
    bad=(
        script(
            'app.get("/admin/orders", requireAdmin, async (req, res) => {',
            "  res.json(await db.order.findMany());",
            "});",
            'app.get("/admin/users", requireAuth, async (req, res) => {',
            "  res.json(await db.user.findMany());",
            "});",
        ),
    ),
    good=(
        script(
            'app.get("/admin/orders", requireAdmin, async (req, res) => {',
            "  res.json(await db.order.findMany());",
            "});",
        ),
    ),
)
