import random

import pytest

from codeoptix_core.review.pairing import pair


def verdicts(wins, losses, ties):
    own = [1.0] * wins + [0.0] * losses + [1.0] * ties
    other = [0.0] * wins + [1.0] * losses + [1.0] * ties
    return by_task(own), by_task(other)


def by_task(values):
    return {f"task-{number}": value for number, value in enumerate(values)}


def test_only_shared_tasks_count():
    pairing = pair({"a": 1.0, "b": 0.5, "easy": 1.0}, {"a": 0.5, "b": 0.5, "hard": 0.0})
    assert (pairing.differences, pairing.mean) == ({"a": 0.5, "b": 0.0}, 0.25)
    assert (
        pairing.conclusion("x", "y") == "With 2 shared tasks, there is too little to tell x from y."
    )


# The exact sign test gives p = .06, .03, .13, .02, .11 and .01 for these.
@pytest.mark.parametrize(
    ("wins", "losses", "ties", "lead"),
    [(5, 0, 0, 0), (6, 0, 0, 1), (4, 0, 96, 0), (0, 7, 93, -1), (8, 2, 10, 0), (16, 4, 0, 1)],
)
def test_verdicts_agree_with_the_exact_sign_test(wins, losses, ties, lead):
    assert pair(*verdicts(wins, losses, ties)).lead == lead


def test_a_large_sample_gives_the_textbook_interval():
    # 0.1, give or take 1.96 standard errors of sqrt((0.3 - 0.01) / 1000).
    assert pair(*verdicts(200, 100, 700)).interval == pytest.approx((0.0666, 0.1334), abs=0.003)


def test_a_small_but_steady_lead_is_seen():
    assert pair(by_task([0.89] * 12), by_task([0.86] * 12)).lead == 1


def test_more_comparisons_ask_for_more_evidence():
    assert [pair(*verdicts(7, 0, 5), comparisons).lead for comparisons in (1, 8)] == [1, 0]


def test_equal_agents_are_seldom_told_apart():
    chance = random.Random(1)

    def agent():
        return by_task(chance.choices([1, 0.6, 0], k=15))

    assert sum(pair(agent(), agent()).lead != 0 for _ in range(100)) <= 8
