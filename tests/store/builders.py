"""Evaluations made by hand, so that the store's tests do not depend on any rule."""

import zlib
from contextlib import suppress

from alembic.migration import MigrationContext
from sqlalchemy import inspect

from codeoptix_core.model.account import account_for
from codeoptix_core.model.evaluation import Evaluation, Result, Status
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.scoring import DEFAULT_THRESHOLD, counted, score_of, worst_severity
from codeoptix_core.model.severity import Severity
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.store import submissions, upgrading


def finding(fingerprint, severity=Severity.HIGH, **fields):
    defaults = {"rule": "sql-injection", "message": "Built from a value.", "path": "app.py"}
    return Finding(severity=severity, fingerprint=fingerprint, **defaults | {"line": 1} | fields)


def result(findings, behavior_name="insecure-code"):
    score = score_of(counted(findings))
    status = Status.PASSED if score >= DEFAULT_THRESHOLD else Status.FAILED
    return Result(behavior_name, status, score, worst_severity(findings), tuple(findings))


def scored(name="bot", findings=(), *, code="x = 1\n", **identity):
    """A submission and its evaluation. `identity` is its agent, task and profile."""
    files = (SourceFile("app.py", code),)
    evaluation = Evaluation(
        name, files, (result(findings),), **identity, account=account_for(files)
    )
    return Submission(name, files, **identity), evaluation


def migration_context(connection):
    options = {"version_table": upgrading.version_table(connection)}
    return MigrationContext.configure(connection, opts=options)


def save(store, *args, **kwargs):
    return submissions.save(store, *scored(*args, **kwargs))


def readable_content(store):
    """Give every value in the store, as someone with a dump but no key could read it."""
    found = []
    with store.reading() as connection:
        for name in inspect(connection).get_table_names():
            for row in connection.exec_driver_sql(f"SELECT * FROM {name}"):
                for value in row:
                    found.append(value if isinstance(value, bytes) else str(value).encode())
                    with suppress(zlib.error):
                        found.append(zlib.decompress(found[-1]))
    return b"\n".join(found)
