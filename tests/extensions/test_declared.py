import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.dashboard.behaviors.starters import STARTERS
from codeoptix_core.engine.config_file import as_yaml, read_behaviors
from codeoptix_core.model.errors import InputError
from tests.extensions.running import places, result_of


def written(**rule):
    return as_yaml({"house": {"custom_rules": [{"id": "mine", "message": "No.", **rule}]}})


def run(files, **rule):
    return result_of("house", read_behaviors("rules.yaml", written(**rule))["house"], files)


def test_a_text_pattern_is_matched_line_by_line_within_its_paths():
    files = {"a.py": "x = 1\n# todo\n", "old/b.py": "# TODO\n", "notes.md": "TODO é\n"}
    assert places(run(files, text="(?i)todo")) == ["a.py:2", "old/b.py:1"]
    assert places(run(files, text="(?i)todo$", exclude="old/")) == ["a.py:2"]
    assert places(run(files, text=["^TODO é", "x ="], paths="*.md")) == ["notes.md:1"]
    assert run(files, text="todo", paths="*.go").status == "not-applicable"


def test_a_finding_carries_the_rules_words_and_costs_by_severity():
    result = run({"a.py": "print(1)\n"}, call="print", severity="HIGH", fix="Log it.")
    (finding,) = result.findings
    assert (finding.rule, finding.message, finding.fix) == ("mine", "No.", "Log it.")
    assert (result.status, result.severity) == ("failed", "high")


@pytest.mark.parametrize(
    ("pattern", "path", "code", "lines"),
    [
        ("os.system", "a.py", "from os import system as sh\nsh('x')\n# os.system()\n", [2]),
        ("print", "a.py", "print(1)\nconsole.print(1)\n'print(1)'\n", [1]),
        ("*.execute", "a.py", "db.execute(1)\ndb.cursor().execute(1)\nexecute_all()\n", [1, 2]),
        ("requests.*", "a.py", "import requests as r\nr.get(1)\nother.get(1)\n", [2]),
        ("pathlib.Path().unlink", "a.py", "from pathlib import Path\nPath(1).unlink()\n", [2]),
        ("db.raw()", "a.py", "from shop.db import raw as go\ngo(1)\n", [2]),
        ("fs.rmSync", "a.ts", "import { rmSync } from 'node:fs';\nrmSync('x');\n", [2]),
    ],
)
def test_a_call_is_found_however_it_is_spelt(pattern, path, code, lines):
    result = run({path: code, "shop/db.py": "def raw(sql): ...\n"}, call=pattern)
    assert places(result) == [f"{path}:{line}" for line in lines]


def test_an_import_covers_what_is_inside_the_package():
    files = {
        "a.py": "import xml.dom\nimport xmltodict\nfrom os import path, system\nimport os\n",
        "b.js": "const get = require('lodash/get');\nimport x from 'lodash-es';\n",
    }
    result = run(files, **{"import": ["xml", "os.system", "lodash"]})
    assert places(result) == ["a.py:1", "a.py:3", "b.js:1"]


def test_a_flow_is_followed_across_files_to_the_submissions_own_functions():
    files = {
        "app.py": """\
            from people import fetch_record, redact
            from report import publish

            def leaky(id):
                record = fetch_record(id)
                publish(f"Seen: {record}")

            def careful(id):
                send(redact(fetch_record(id)))
                send(id)

            def direct(user):
                send({"number": user.ssn})
            """,
        "people.py": "def fetch_record(id): return {}\ndef redact(text): return text\n",
        "report.py": "def track(text): pass\ndef publish(text):\n    track(text)\n",
    }
    flow = {
        "sources": ["people.fetch_record", "*.ssn"],
        "sinks": ["track", "send"],
        "sanitizers": "redact",
    }
    result = run(files, flow=flow)
    assert places(result) == ["app.py:13", "report.py:3"]
    assert (result.findings[1].trace[0].path, result.findings[1].trace[0].line) == ("app.py", 5)
    assert places(run(files, flow=flow, paths="report.py")) == ["report.py:3"]


def test_a_flow_may_start_at_any_request_value():
    files = {
        "a.py": "from flask import request\ndef v():\n    audit.write(request.args['q'])\n",
        "b.js": "app.get('/', (req, res) => {\n  audit.write(1);\n  audit.write(req.query.q);\n});",
    }
    result = run(files, flow={"sources": "request", "sinks": "audit.write"})
    assert places(result) == ["a.py:3", "b.js:3"]


def test_patterns_that_would_backtrack_for_ever_finish():
    files = {f"{'a' * 120}.py": f"{'a' * 200}!\n".replace("!", "()"), "b.py": "x = 1\n"}
    stars = "*a" * 25 + "*b"
    assert not run(files, text="(a+)+$", exclude=stars).findings
    assert not run(files, call=stars).findings


def test_a_rule_reports_at_most_a_hundred_lines_of_a_file():
    assert len(run({"a.py": "x = 1\n" * 500}, text="x").findings) == 100


@pytest.mark.parametrize(
    ("rule", "line", "words"),
    [
        ({"text": "(?<=a)b"}, 6, "RE2 has no look-around"),
        ({"text": "print("}, 6, "missing )"),
        ({"text": "a*"}, 6, "matches empty text"),
        ({"text": r"\pL{900}"}, 6, "too large"),
        ({"call": "{a,b}" * 30}, 6, "must be a dotted name"),
        ({"calls": "print"}, 6, "Did you mean 'call'?"),
        ({"call": []}, 6, "is empty"),
        ({"call": "a", "text": "a"}, 4, "exactly one of text, call, import, flow and log"),
        ({"call": "a", "id": "No Print"}, 4, "joined by hyphens"),
        ({"flow": {"sources": "a", "sinks": "db.*"}}, 8, "spell out its last part"),
        ({"flow": {"sources": "comand-line", "sinks": "a"}}, 7, "Did you mean 'command-line'?"),
        ({"flow": {"sources": "a"}}, 6, "sinks' is required"),
    ],
)
def test_a_mistake_is_named_with_its_line(rule, line, words):
    with pytest.raises(InputError, match=rf"rules.yaml, line {line}: .*{re.escape(words)}"):
        read_behaviors("rules.yaml", written(**rule))


@pytest.mark.parametrize("name", ["insecure-code", "House Rules"])
def test_a_behavior_needs_a_plain_name_of_its_own(name):
    with pytest.raises(InputError, match=r"line 2: .*name"):
        read_behaviors("rules.yaml", written(call="a").replace("house", name))


@given(
    st.sampled_from(["text", "call", "import", "paths", "sinks"]),
    st.text("ab.*/\\[]()^$!#{}?-é ", max_size=8),
)
def test_any_pattern_is_refused_in_words_or_runs(key, pattern):
    rule = {
        "paths": {"paths": pattern, "text": "a"},
        "sinks": {"flow": {"sources": pattern, "sinks": pattern}},
    }.get(key, {key: pattern})
    with suppress(InputError):
        assert run({"a.py": "import a\na.b(a())\n"}, **rule).status != "error"


@pytest.mark.parametrize("kind", STARTERS)
def test_each_starter_survives_being_saved(kind):
    behaviors = read_behaviors("starter", STARTERS[kind][1])
    assert behaviors
    assert read_behaviors("saved", as_yaml(behaviors)) == behaviors


def test_a_flow_says_which_of_its_names_the_code_never_uses():
    code = {"a.py": "import logging\nlogging.info(input())\n"}
    result = run(code, flow={"sources": ["input", "request"], "sinks": ["loging.info", "*.warn"]})
    assert result.details.summary.endswith("no code names loging.info, *.warn.")
