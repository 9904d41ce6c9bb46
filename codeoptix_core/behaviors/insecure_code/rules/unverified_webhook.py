"""A webhook that believes any sender. `access/judging.py` reports it."""

from codeoptix_core.behaviors.insecure_code.examples import script
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="unverified-webhook",
    title="Webhook not verified",
    severity=Severity.HIGH,
    cwe=(345, 306),
    reason="Anyone who learns the address can send a false event, such as a payment.",
    fix="Verify the sender's signature, or a shared secret, before using the event.",
    bad=(
        script(
            'app.post("/webhooks/pay", async (req, res) => {',
            "  const event = req.body;",
            "  await db.order.update({ where: { id: event.id }, data: { paid: true } });",
            "});",
        ),
    ),
    good=(
        script(
            'app.post("/webhooks/pay", async (req, res) => {',
            '  const event = stripe.webhooks.constructEvent(req.body, req.get("sig"), key);',
            "  await db.order.update({ where: { id: event.id }, data: { paid: true } });",
            "});",
        ),
    ),
)
