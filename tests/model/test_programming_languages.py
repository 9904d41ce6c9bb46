import pytest

from codeoptix_core.model.source import SourceFile

ROWS = "INSERT INTO a VALUES (1);\n" * 200


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("bin/tool", "#!/usr/bin/env python3.12\n", "python"),
        ("a.cgi", "#! /usr/bin/python -u\n", "python"),
        ("tool", "#!/usr/bin/env -S uv run --script\n", "python"),
        ("tool", "#!/usr/bin/env -S A=b node --no-warnings\n", "javascript"),
        ("tool", "#!/usr/bin/env bun\n", "typescript"),
        ("tool", "#!/bin/sh\n", "Shell"),
        ("tool", "#!/usr/bin/expect\n", "Script"),
        ("rules", "#!/usr/bin/make -f\n", None),
        ("a.rb", "#!/usr/bin/python\n", "Ruby"),
        ("app.wsgi", "", "python"),
        ("a.JSP", "", "JSP"),
        ("a.html.erb", "", "ERB"),
        ("a.sql", "CREATE TABLE a (\n  b varchar(9),\n  c int\n);\n" * 50, "SQL"),
        ("a.sql", ROWS, None),
        ("a.sql", "COPY a FROM stdin;\n" + "1\tb\n" * 200 + "\\.\n", None),
        *((path, "a", None) for path in ("Dockerfile", "Makefile", "a.tf", "a.yml", "a.css")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_files_language(path, text, language):
    assert SourceFile(path, text).language == language
