"""No store is too odd to train on, and no history too odd to rank for."""

from dataclasses import replace

import numpy as np
import pytest

from recommend.ranker.interests import interests_of
from recommend.ranker.recommender import Recommender, untrained
from recommend.ranker.shoppers import Candidates
from recommend.ranker.trial import next_product_trial
from recommend.steps import NO_STEPS, Act
from search.neighbours import NO_ROWS
from tests.recommend.ranker.stores import (
    catalog_of,
    in_order,
    learner_of,
    random_steps,
    step,
    taste,
    trained,
)


def changed(steps, **columns):
    steps = steps.copy()
    for name, values in columns.items():
        steps[name] = values
    return steps


SOME = random_steps(120, 12, 30)
UNRATED = changed(SOME, stars=np.nan, polarity=np.nan)
STORES = {
    "no steps": (12, NO_STEPS),
    "one step": (12, in_order([step(1)])),
    "one shopper": (12, changed(SOME, shopper=1)),
    "one product": (1, changed(SOME, item=1)),
    "only searches": (12, changed(UNRATED, act=Act.SEARCH)),
    "only dismissals": (12, changed(UNRATED, act=Act.DISMISS)),
    "only one star": (12, changed(SOME, act=Act.REVIEW, stars=1)),
    "only five stars": (12, changed(SOME, act=Act.REVIEW, stars=5)),
    "equal times": (12, changed(SOME, time=SOME["time"][0])),
    "no times": (12, changed(SOME, time=0)),
    "six years": (12, random_steps(400, 12, 10, days=2200)),
    "guests": (12, changed(SOME, shopper=-SOME["shopper"] - 2**61)),
    "ids up to a power of two": (16, random_steps(120, 16, 30)),
    "more shoppers than products": (3, random_steps(900, 3, 300)),
}
HISTORIES = [
    [],
    [step(1)],
    [step(1, Act.DISMISS)],
    [step(1, Act.SEARCH)],
    [step(1, Act.REVIEW, stars=1), step(2, Act.REVIEW, stars=5, polarity=-1)],
    [step(1, day=-19_000), step(2, day=10**5)],
    *([step(1, day=day)] for day in (-19_000, -300, 0, 300)),
    *([step(1), step(item, Act.REVIEW, stars=4)] for item in (255, 256, 70_000)),
    [step(70_000, Act.RETURN), step(1)],
    [step(item) for item in range(1, 400)],
]


def assert_it_ranks(recommender, goods):
    everything = np.arange(1, len(goods.offered) + 2)
    for history in HISTORIES:
        shopper = taste(recommender, goods, *history, is_returning=len(history) == 1)
        ids, values = shopper.leads
        assert goods.offered[ids].all()
        assert np.all((values > 0) & (values < 2))
        assert len(shopper.reasons(ids)) == len(ids)
        assert np.isfinite(shopper.of(everything)).all()
        # These stores are too small for a network, which alone would ask for the features.
        interests = interests_of(in_order(history))
        shoppers = recommender.shoppers(interests, np.array([len(interests)]), goods)
        candidates = Candidates(shoppers, everything[None, :-2])
        for features in recommender.described(shoppers, candidates, recommender.signals).values():
            assert np.all(np.isfinite(features) & (features >= 0))


@pytest.mark.parametrize("name", STORES)
def test_an_odd_store_trains_and_ranks(name):
    count, steps = STORES[name]
    catalog = catalog_of(count, 4 if count % 4 == 0 else 1)
    learner = learner_of(catalog)
    if tried := next_product_trial(learner, steps, catalog.goods):
        assert np.isfinite(tried.trial.outcomes).all()
    else:
        learner.learn(steps)
    learner.learn_more(tried.lessons if tried else [])
    recommender = learner.recommender(steps)
    numbers = (each for each in recommender.arrays().values() if each.dtype.kind == "f")
    assert all(np.isfinite(each).all() for each in numbers)
    assert_it_ranks(Recommender.stored(recommender.arrays(), recommender.facts()), catalog.goods)


@pytest.fixture(scope="module")
def recommender():
    return trained(catalog_of(252, 4), random_steps(300, 252, 60))


@pytest.mark.parametrize("shelf", [8, 252, 256, 1028])
@pytest.mark.parametrize("text", [0, 8, 1028])
def test_the_shelf_and_the_search_model_may_each_be_older_or_newer(recommender, shelf, text):
    similar = catalog_of(text, 4).goods.similar if text else NO_ROWS
    goods = replace(catalog_of(shelf, 4).goods, similar=similar)
    assert_it_ranks(recommender, goods)
    assert_it_ranks(untrained(np.zeros(3, np.float32)), goods)


def test_a_product_newer_than_the_model_leads_on_and_is_led_to(recommender):
    shopper = taste(recommender, catalog_of(1028, 4).goods, step(1025))
    assert set(shopper.leads.best(3).ids.tolist()) == {1026, 1027, 1028}
