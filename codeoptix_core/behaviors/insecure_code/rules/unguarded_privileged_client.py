"""A service-role client that works for any caller. `access/judging.py` reports it."""

from codeoptix_core.behaviors.insecure_code.examples import script
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="unguarded-privileged-client",
    title="Privileged client with no check of the caller",
    severity=Severity.HIGH,
    cwe=(862, 306),
    reason="The service role bypasses row-level security, so nothing limits what a caller can do.",
    fix="Check who is calling and what they may do, or query with the caller's own token.",
    bad=(
        script(
            "const root = createClient(url, process.env.SUPABASE_SERVICE_ROLE_KEY);",
            'app.delete("/notes/:id", async (req, res) => {',
            '  await root.from("notes").delete().eq("id", req.params.id);',
            "});",
        ),
    ),
    good=(
        script(
            "const root = createClient(url, process.env.SUPABASE_SERVICE_ROLE_KEY);",
            'app.delete("/notes/:id", requireAdmin, async (req, res) => {',
            '  await root.from("notes").delete().eq("id", req.params.id);',
            "});",
        ),
    ),
)
