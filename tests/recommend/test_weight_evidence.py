"""The learner of the hybrid weights, on shoppers whose leanings are planted."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from recommend.weights.bounds import NO_BOUNDS, Bounds, Span
from recommend.weights.cases import Case
from recommend.weights.evidence import FEWEST_CASES, gather_evidence
from recommend.weights.formula import WEIGHTS
from search.neighbours import NO_SCORES, Scores

PRICE, SENTIMENT = np.random.default_rng(0).random((2, 500))


def evidence(cases=1000, *, relevance=4, price=0, sentiment=0, seed=0):
    """Each shopper chooses among their leads, with odds that grow with each part by its factor."""
    random, found = np.random.default_rng(seed), []
    for _ in range(cases):
        ids, values = random.choice(len(PRICE), 60, replace=False), random.random(60)
        appeal = relevance * values + price * PRICE[ids] + sentiment * SENTIMENT[ids]
        found.append(Case(Scores(ids, values), ids[(appeal + random.gumbel(size=60)).argmax()]))
    return gather_evidence(found, PRICE, SENTIMENT)


THRIFTY = evidence(price=4)


def test_shoppers_who_mind_prices_raise_the_weight_of_price():
    choice = THRIFTY.best_within(NO_BOUNDS)
    assert choice.weights.price > 0.3 > 0.1 >= choice.weights.sentiment
    assert choice.score > choice.start_score > choice.plain_score


def test_shoppers_who_mind_reviews_raise_the_weight_of_sentiment():
    weights = evidence(sentiment=4).best_within(NO_BOUNDS).weights
    assert weights.sentiment > 0.3 > 0.1 >= weights.price


def test_shoppers_who_mind_neither_lower_both():
    weights = evidence(relevance=30).best_within(Bounds()).weights
    assert max(weights.price, weights.sentiment) < 0.1


def test_choices_made_at_random_move_nothing():
    for seed in range(20):
        assert evidence(300, relevance=0, seed=seed).best_within(Bounds()).weights == WEIGHTS


def test_a_few_cases_move_nothing_however_clear():
    assert evidence(FEWEST_CASES - 1, price=40).best_within(NO_BOUNDS).weights == WEIGHTS
    assert evidence(FEWEST_CASES, price=40).best_within(NO_BOUNDS).weights != WEIGHTS


def test_cases_that_no_weights_can_win_count_as_misses():
    hopeless = [Case(NO_SCORES, 1), Case(Scores(np.array([2, 900]), np.ones(2)), 1)] * 100
    choice = gather_evidence(hopeless, PRICE, SENTIMENT).best_within(Bounds())
    assert (choice.weights, choice.cases, choice.score) == (WEIGHTS, 200, 0)


@pytest.mark.parametrize("most", [13, 20, 27])
def test_a_strong_leaning_goes_about_as_far_as_it_may(most):
    price = THRIFTY.best_within(Bounds(price=Span(2, most))).weights.price
    assert most - 5 < round(100 * price) <= most


spans = st.lists(st.integers(0, 100), min_size=2, max_size=2).map(lambda ends: Span(*sorted(ends)))


@given(st.builds(Bounds, spans, spans, spans))
def test_the_weights_make_one_within_any_bounds_that_can_be_met(bounds):
    assume(sum(span.least for span in bounds) <= 100 <= sum(span.most for span in bounds))
    choice = THRIFTY.best_within(bounds)
    assert sum(choice.weights) == pytest.approx(1)
    for weight, (least, most) in zip(choice.weights, bounds, strict=True):
        assert least / 100 <= weight <= most / 100
    assert choice.score >= choice.start_score
