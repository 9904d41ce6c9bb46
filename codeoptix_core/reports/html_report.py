"""One HTML file with its styles and charts inside. It has no scripts, and loads nothing."""

from collections import Counter

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from codeoptix_core.model.scoring import band_of
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS, Severity
from codeoptix_core.reports.literal import message_html, printable
from codeoptix_core.reports.outline import Outline, decision_text, notes
from codeoptix_core.reports.report import Report
from codeoptix_core.review.verdict import WEIGHT_MARKS
from codeoptix_core.review.wording import plural, short_score


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("codeoptix_core.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.filters |= {
        "band": band_of,
        "counter": Counter,
        "decision_text": decision_text,
        "message": lambda text: Markup(message_html(printable(text))),
        "notes": notes,
        "plural": plural,
        "short_score": short_score,
    }
    environment.globals |= {
        "severities": list(reversed(Severity)),
        "severity_colours": SEVERITY_COLOURS,
        "severity_marks": SEVERITY_MARKS,
        "weight_marks": WEIGHT_MARKS,
    }
    # Advice is always there, folded away until it is asked for.
    outlines = [Outline(review, with_advice=True) for review in report.reviews]
    return environment.get_template("report.html").render(
        report=report,
        outlines=sorted(outlines, key=lambda outline: outline.verdict.rank),
        most_findings=max((outline.counts.total() for outline in outlines), default=0),
    )


def _shown(value: object) -> object:
    # What a macro returns is a subclass of str, and is markup already.
    return printable(value) if type(value) is str else value
