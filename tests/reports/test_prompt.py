import re
from dataclasses import replace

import pytest
from hypothesis import given

from codeoptix_core.intake import Unread
from codeoptix_core.model.account import Account, Gap
from codeoptix_core.model.diff import Diff
from codeoptix_core.model.evaluation import Problem
from codeoptix_core.model.source import Omission
from codeoptix_core.review.triage import Decision, Triage
from tests.reports.examples import ADVICE, INJECTION, finding, render, review
from tests.reports.test_literal_text import awkward


def changed(work, **fields):
    return replace(work, evaluation=replace(work.evaluation, **fields))


def test_it_gives_each_place_and_the_reason_and_fix_once():
    prompt = render("prompt", review([INJECTION, replace(INJECTION, line=9, fingerprint="f3")]))
    assert prompt.count("Why: Anyone can rewrite the query.\nFix: Bind the value.\n") == 1
    assert re.findall(r'- At "(.*?)"', prompt) == ["app.py:3", "app.py:9"]
    assert '  - See "app.py:1": "request value"' in prompt


@pytest.mark.parametrize(
    ("triage", "rules"),
    [
        ({}, ["sql-injection"]),
        ({"f1": Triage.FALSE_POSITIVE}, []),
        ({"f1": Triage.ACCEPTED_RISK, "f2": Triage.CONFIRMED}, ["weak-hash"]),
    ],
)
def test_it_follows_triage(triage, rules):
    decisions = {key: Decision(state) for key, state in triage.items()}
    prompt = render("prompt", review([ADVICE, INJECTION], triage=decisions), with_advice=True)
    assert re.findall(r"## \d\. (\S+)", prompt) == rules
    assert ("nothing to hand back" in prompt) is not bool(rules)


def test_a_change_hands_back_only_what_it_brought():
    findings = [finding("a", rule="old", is_new=False), finding("b", rule="new", is_new=True)]
    work = review(findings, attached=(finding("c", origin="Bandit"),))
    prompt = render("prompt", changed(work, diff=Diff("main", "work", ())))
    assert re.findall(r"## \d\. (\S+)", prompt) == ["new"]


@given(awkward)
def test_submitted_text_stays_inside_its_quotes(text):
    own = finding("f1", message=text, path=text)
    theirs = finding("f2", rule=text, reason=text, fix=text, origin=text)
    work = review(
        [own], text, problems=(Problem(text, 1, text, "error", text),), attached=(theirs,)
    )
    work = changed(work, account=Account(gaps=(Gap(text, Omission.UNREADABLE, text),)))
    prompt = render("prompt", work, unread=[Unread(text, text)])
    assert prompt.count("MARK") == 13
    assert "MARK" not in re.sub(r'"(\\.|[^"\\\n])*"', "", prompt)
    assert prompt.replace("\n", "").isprintable()
