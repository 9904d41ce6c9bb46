import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.model.finding import Finding
from codeoptix_core.model.scoring import band_of, counted, passes, score_of
from codeoptix_core.model.severity import Confidence, Severity


def finding(severity, **details):
    return Finding("rule", severity, "message", **details)


FINDINGS = st.builds(finding, st.sampled_from(Severity), share=st.none() | st.floats(0, 1))
LISTS = st.lists(FINDINGS, max_size=12)


@given(LISTS, FINDINGS)
def test_adding_a_finding_never_raises_a_score(findings, another):
    assert 0 <= score_of([*findings, another]) <= score_of(findings) <= 1


@given(LISTS, FINDINGS)
def test_any_finding_leaves_the_top_band(findings, another):
    assert score_of([*findings, another]) < 0.9


@given(LISTS)
def test_a_grave_finding_caps_the_score(findings):
    assert score_of([*findings, finding(Severity.HIGH)]) < 0.7
    assert score_of([*findings, finding(Severity.CRITICAL)]) < 0.5


@given(LISTS.flatmap(lambda findings: st.tuples(st.just(findings), st.permutations(findings))))
def test_order_is_no_matter(pair):
    assert score_of(pair[0]) == score_of(pair[1])


def test_low_findings_alone_never_fail():
    assert 0.7 <= score_of([finding(Severity.LOW)] * 200) < score_of([finding(Severity.LOW)])


def test_one_weak_test_in_500_passes():
    findings = [finding(Severity.HIGH, share=1 / 500)]
    assert passes(score_of(findings), findings, 0.7, strict_mode=False)


def test_advice_counts_only_in_strict_mode_where_it_fails():
    advice = [finding(Severity.LOW, confidence=Confidence.LOW)]
    assert counted(advice) == []
    strict = counted(advice, strict_mode=True)
    assert not passes(score_of(strict), strict, 0.7, strict_mode=True)


@pytest.mark.parametrize(
    ("score", "band"),
    [
        (1, "excellent"),
        (0.9, "excellent"),
        (0.89, "good"),
        (0.7, "good"),
        (0.5, "fair"),
        (0, "poor"),
    ],
)
def test_bands(score, band):
    assert band_of(score) == band
