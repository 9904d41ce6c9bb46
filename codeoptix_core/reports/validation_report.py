"""What `validate` prints."""

from collections.abc import Iterable

from click import style

from codeoptix_core.model.evaluation import Problem
from codeoptix_core.profiles.catalog import Catalog
from codeoptix_core.reports.json_report import SCHEMA_VERSION, dump, problem_data
from codeoptix_core.reports.literal import printable
from codeoptix_core.review.wording import place_text, plural


def as_json(catalog: Catalog) -> str:
    problems = [problem_data(problem) for problem in catalog.problems]
    return dump(
        {"schema_version": SCHEMA_VERSION, "valid": not catalog.errors, "problems": problems}
    )


def as_text(catalog: Catalog) -> str:
    errors = len(catalog.errors)
    if errors:
        verdict, counts = style("INVALID", "red", bold=True), {"error": errors}
    else:
        verdict = style("VALID", "green", bold=True)
        counts = {
            "agent": len(catalog.agents),
            "scenario": len(catalog.scenarios),
            "match report": len(catalog.matches),
        }
    counts["warning"] = len(catalog.problems) - errors
    summary = ", ".join(plural(count, noun) for noun, count in counts.items() if count)
    return "\n".join([*problem_lines(catalog.problems), f"{verdict} {summary}".rstrip()])


def problem_lines(problems: Iterable[Problem]) -> list[str]:
    return [
        f"{printable(place_text(problem.path, problem.line))}: "
        f"{style(problem.level, 'red' if problem.level == 'error' else 'yellow', bold=True)}: "
        f"{printable(problem.message)}"
        for problem in problems
    ]
