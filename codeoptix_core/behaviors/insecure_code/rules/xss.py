"""A value that reaches a page unescaped."""

import re
from collections.abc import Iterable

from codeoptix_core.analysis.program import Program
from codeoptix_core.analysis.taint import containers, text
from codeoptix_core.analysis.taint.naming import snake_case
from codeoptix_core.analysis.taint.sites import (
    CallSite,
    ReturnSite,
    Site,
    StoreSite,
    on_return,
    on_sink,
    on_store,
)
from codeoptix_core.analysis.taint.taints import Origin
from codeoptix_core.analysis.taint.values import CLEAN, Value
from codeoptix_core.behaviors.insecure_code.examples import express, flask, script
from codeoptix_core.behaviors.insecure_code.flows import (
    REMOTE,
    UNPROVEN,
    certain,
    find_taint,
    is_plain_text,
    report_flow,
)
from codeoptix_core.model.finding import Example, Finding, Rule
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import Role, SourceFile

RULE = Rule(
    id="xss",
    title="Cross-site scripting",
    severity=Severity.HIGH,
    cwe=(79,),
    reason="Markup in the value runs as script in each visitor's browser, with their session.",
    fix=(
        "Render through a template that escapes, escape the value, or set `textContent` instead"
        " of `innerHTML`."
    ),
    bad=(
        flask('return "<h1>" + request.args["name"] + "</h1>"'),
        express("res.send(`<p>${req.query.word}</p>`);"),
        script("function show(note) {", "  list.innerHTML = `<li>${note.title}</li>`;", "}"),
        Example({"note.html": "<p>{{ note.body | safe }}</p>\n"}),
    ),
    good=(
        flask('return "<h1>" + html.escape(request.args["name"]) + "</h1>"'),
        express("res.send({ word: req.query.word });"),
        script("function show(note) {", "  item.textContent = note.title;", "}"),
    ),
)
_OUTCOME = "reaches a page unescaped"
_TEMPLATE_SUFFIXES = (
    ".html",
    ".htm",
    ".jinja",
    ".jinja2",
    ".j2",
    ".njk",
    ".ejs",
    ".hbs",
    ".handlebars",
    ".mustache",
    ".pug",
    ".vue",
    ".svelte",
)
_RAW_OUTPUT = re.compile(
    r"\{\{(?![^{}]*(?:tojson|json|escape|csrf|help_text|clean|saniti))[^{}\n]{1,200}\|\s*safe\b"
    r"|\{%-?\s*autoescape\s+(?:false|off)|<%-(?!\s*(?:include|body\b|JSON))|\{\{\{(?!\s*body\b)\s*\w"
    r"|\bv-html=(?![^>]*(?i:saniti|purif))|\{@html\s"
)
# Numbers and identifiers that a program makes, which hold no markup.
_GENERATED = re.compile(
    r"(^|_)(id|ids|index|i|count|total|size|width|height|number|page|price|percent|length)$"
)


def _report_markup(site: Site, markup: Value) -> None:
    """The value is declared to be HTML, so any piece built into it must be known to be safe."""
    if report_flow(site, RULE, markup, "xss", REMOTE | certain(Origin.MODEL), _OUTCOME):
        return
    if text.is_html(markup):
        named = [
            (t, next((p for p in t.path[::-1] if type(p) is str), t.root)) for t in markup.taints
        ]
        doubtful = tuple(t for t, name in named if not _GENERATED.search(snake_case(name)))
        report_flow(
            site, RULE, Value(doubtful), "xss", UNPROVEN, _OUTCOME, severity=Severity.MEDIUM
        )


def _report_page(site: Site, body: Value) -> None:
    if is_plain_text(body, find_taint(body, REMOTE, "xss")):
        report_flow(site, RULE, body, "xss", REMOTE, _OUTCOME)


@on_sink("markup")
def marked_safe(call: CallSite, markup: Value) -> None:
    _report_markup(call, markup)


@on_store(r"\.(innerHTML|outerHTML|__html|srcdoc)$")
def written_to_the_dom(store: StoreSite) -> None:
    _report_markup(store, store.value)


@on_sink("page")
def sent(call: CallSite, body: Value) -> None:
    kind = call.argument("content_type", "mimetype", "media_type")
    if kind is None or "html" in kind.spelling:
        _report_page(call, _without_status(body))


@on_sink("response")
def sent_with_a_type(call: CallSite, body: Value) -> None:
    if "html" in (call.argument("content_type", "media_type") or CLEAN).spelling:
        _report_page(call, body)


@on_store(r"^(resp|response|ctx)\.(body|text)$")
def set_as_body(store: StoreSite) -> None:
    if text.is_html(store.value):
        _report_page(store, store.value)


@on_return
def returned(site: ReturnSite) -> None:
    route, body = site.frame.route, _without_status(site.value)
    if route.returns_html if route else not site.frame.callers and text.is_html(body):
        _report_page(site, body)


def _without_status(reply: Value) -> Value:
    """A Flask view may give `(body, status, headers)`."""
    parts = containers.positions(reply)
    return parts[0] if parts and len(parts) in (2, 3) else reply


@on_store(r"\.autoescape$")
def escaping_turned_off(store: StoreSite) -> None:
    if store.value.const is False:
        store.report(RULE, "Templates do not escape their values.", confidence=Confidence.MEDIUM)


def check_file(program: Program, file: SourceFile) -> Iterable[Finding]:
    if file.path.lower().endswith(_TEMPLATE_SUFFIXES) and file.role is not Role.TEST:
        for number, line in enumerate(file.text.split("\n"), 1):
            if _RAW_OUTPUT.search(line):
                yield RULE.finding(
                    "The template writes a value without escaping it.",
                    path=file.path,
                    line=number,
                    confidence=Confidence.MEDIUM,
                    severity=Severity.MEDIUM,
                )
