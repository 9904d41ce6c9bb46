"""A header or a setting that switches off one of the browser's defences."""

import re

from codeoptix_core.behaviors.insecure_code.examples import express, flask, python
from codeoptix_core.behaviors.insecure_code.middleware import MIDDLEWARE_SETTING, lacks
from codeoptix_core.dataflow.taint import containers
from codeoptix_core.dataflow.taint.events import CallEvent, Event, StoreEvent, on_call, on_store
from codeoptix_core.dataflow.taint.values import TaintValue
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Confidence, Severity

RULE = Rule(
    id="weakened-browser-protection",
    title="Browser protection switched off",
    severity=Severity.LOW,
    cwe=(693, 16),
    reason="These settings are what stops an injected script, a framed page or a downgraded link.",
    fix="Keep the framework's default, or name the hosts and sources that are really needed.",
    bad=(
        flask('response.headers["Content-Security-Policy"] = "default-src *"'),
        python('ALLOWED_HOSTS = ["*"]'),
        express('res.setHeader("Strict-Transport-Security", "max-age=0");'),
    ),
    good=(
        flask("""response.headers["Content-Security-Policy"] = "default-src 'self'" """.strip()),
        python('ALLOWED_HOSTS = ["shop.example.com"]'),
    ),
)
_FRAMING = 1021
_WEAK_VALUES = {
    "content-security-policy": re.compile(r"(default|script)-src[^;]*\s\*(\s|;|$)"),
    "strict-transport-security": re.compile(r"max-age=0\b"),
    "x-frame-options": re.compile(r"allow-?all", re.I),
}


def _check_header(event: Event, name: str, value: TaintValue) -> None:
    weak = _WEAK_VALUES.get(name.lower())
    if weak and weak.search(value.spelling):
        event.report(RULE, f"This `{name}` header protects nothing.")


@on_call(
    "*.{send_header,set_header,add_header,setHeader}",
    "response.{set,header}",
    "*headers.{add,append,set}",
)
def header_sent(call: CallEvent) -> None:
    pair = containers.positions(call.args[0]) if len(call.args) == 1 else call.args
    if pair and len(pair) == 2:
        _check_header(call, pair[0].spelling, pair[1])


@on_store(rf"\.({'|'.join(_WEAK_VALUES)})$")
def header_stored(store: StoreEvent) -> None:
    _check_header(store, store.label.rpartition(".")[2], store.value)


@on_store(r"^(?-i:ALLOWED_HOSTS)$")
def any_host(store: StoreEvent) -> None:
    if any(host.const == "*" for host in containers.positions(store.value) or ()):
        store.report(RULE, "Any `Host` header is believed, and goes into the links that are sent.")


@on_store(MIDDLEWARE_SETTING)
def frames_allowed(store: StoreEvent) -> None:
    if lacks(store.value, "XFrameOptions|csp"):
        message = "Django's clickjacking middleware is left out."
        store.report(RULE, message, cwe=(_FRAMING, *RULE.cwe), confidence=Confidence.MEDIUM)
