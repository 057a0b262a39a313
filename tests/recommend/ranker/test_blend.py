"""The blend: its signals, and the swarm that tunes it."""

from itertools import count

import numpy as np
import pytest

from recommend.ranker import learning, swarm
from recommend.ranker.keyed import best_of_each, summed
from recommend.ranker.signals import SIGNALS
from recommend.ranker.signals.signal import Signal
from recommend.ranker.swarm import Budget, particle_swarm, random_search
from recommend.steps import Act
from search.neighbours import Scores, total
from tests.recommend.ranker.stores import catalog_of, in_order, shelf_of, step, taste, trained

MIDDLE = np.full(8, 0.5)
BLEND_ALONE = {"fewest_lessons": 10**6}


def hill(place):
    return -float(np.square(place - np.linspace(0.1, 0.9, 8)).sum())


@pytest.mark.parametrize("seed", range(3))
def test_the_swarm_beats_random_search_at_the_same_budget(seed):
    ours, theirs = (
        hill(search(hill, MIDDLE, Budget(300, 60), seed))
        for search in (particle_swarm, random_search)
    )
    assert theirs < 5 * ours


@pytest.mark.parametrize("search", [particle_swarm, random_search])
@pytest.mark.parametrize(("budget", "tries"), [(Budget(40, 999), 40), (Budget(999, 19.5), 20)])
def test_a_search_keeps_its_budget_and_its_bounds(monkeypatch, search, budget, tries):
    monkeypatch.setattr(swarm.time, "process_time", count().__next__)  # a second for each try
    tried = []
    best = search(lambda place: tried.append(place.copy()) or hill(place), MIDDLE, budget, 0)
    assert len(tried) == tries
    assert 0 <= np.min(tried) <= np.max(tried) <= 1
    assert hill(best) == max(map(hill, tried)) >= hill(MIDDLE)


class Refill(Signal):
    """A product's refill has the id 300 above its own."""

    def propose(self, shoppers):
        return Scores(shoppers.keys(shoppers.items % 300 + 300), shoppers.recency.ravel())


def test_a_new_signal_is_one_small_class(monkeypatch):
    catalog, steps = catalog_of(600, 5), in_order([step(1, by=9)])
    assert 307 not in taste(trained(catalog, steps), catalog.goods, step(7)).leads.ids
    monkeypatch.setattr(learning, "SIGNALS", (*SIGNALS, Refill("refills", 5)))
    assert taste(trained(catalog, steps), catalog.goods, step(7)).leads.best(1).ids == [307]


def test_a_signal_that_misleads_gets_no_weight(monkeypatch):
    monkeypatch.setattr(learning, "SIGNALS", (*SIGNALS, Refill("refills", 5)))
    random = np.random.default_rng(0)
    steps = in_order(
        step(item, by=by, day=by / 10)
        for by in range(1, 301)
        for item in random.choice(shelf_of(by, 5), 2, replace=False)
    )
    weights = trained(catalog_of(600, 5), steps, **BLEND_ALONE).blend.weights
    assert weights["refills"] == 0 < weights["text"]


def test_where_half_the_shoppers_open_what_they_search_for_searches_keep_their_weight():
    random, steps = np.random.default_rng(0), []
    for by in range(1, 501):
        first, alike = random.choice(shelf_of(random.integers(1, 2001), 5), 2, replace=False)
        found = random.integers(1, 2001)
        acts = [(first, Act.VIEW), (found, Act.SEARCH), (found if by % 2 else alike, Act.VIEW)]
        steps += [step(item, act, by=by, day=by / 10) for item, act in acts]
    catalog = catalog_of(2010, 5)
    recommender = trained(catalog, in_order(steps), **BLEND_ALONE)
    shopper = taste(recommender, catalog.goods, step(2001, day=50), step(2010, Act.SEARCH, day=50))
    assert recommender.blend.weights["searches"] > 0
    assert shopper.leads.best(1).ids == [2010]


def test_a_missing_category_is_taken_from_the_nearest_in_text():
    catalog = catalog_of(6, 2, categories=[0, 1, 1, 1, 0, 2, 0])
    recommender = trained(catalog, in_order([step(6, by=9)]))
    assert recommender.tables.of("categories", np.array([4, 6])).tolist() == [1, 2]


@pytest.mark.parametrize("count", [1, 300, 2500])
def test_the_best_of_long_and_short_rows_with_ties(count):
    random = np.random.default_rng(0)
    rows = [np.arange(1, size) | number << 12 for number, size in enumerate([4000, 1, 50, 2000])]
    values = [random.integers(1, 200, len(row)).astype(np.float32) for row in rows]
    found = best_of_each(Scores(np.concatenate(rows), np.concatenate(values)), count, 12)
    best = (
        row[np.argsort(-own, kind="stable")[:count]] for row, own in zip(rows, values, strict=True)
    )
    assert found.ids.tolist() == np.concatenate(list(best)).tolist()


def test_a_product_is_described_by_who_chooses_it():
    """Regulars come back for product 5, and newcomers start with product 6."""
    regulars = [step(item, by=by, day=10 * item) for by in range(1, 9) for item in range(1, 6)]
    newcomers = [step(6, by=by, day=20) for by in range(9, 17)]
    tables = trained(catalog_of(7, 7), in_order(regulars + newcomers)).tables
    of_regulars, of_newcomers, unchosen = tables.of("crowd", np.array([5, 6, 7]))
    assert (of_regulars[:-1] > unchosen[:-1]).all()
    assert (unchosen[:-1] > of_newcomers[:-1]).all()
    assert [of_regulars[-1], of_newcomers[-1]] == [0, 30]  # days since it was last chosen


@pytest.mark.parametrize(("shoppers", "bits"), [(1, 31), (256, 23), (48, 8)])
def test_packed_keys_hold_at_their_limits(shoppers, bits):
    random = np.random.default_rng(0)
    keys = random.integers(shoppers, size=3000) << bits | (1 << bits) - random.integers(1, 30, 3000)
    values = random.random(3000, np.float32) * (keys % 7 > 0)
    sums, plain = (
        summed([Scores(keys, values)]),
        total([Scores(keys[values > 0], values[values > 0])]),
    )
    assert sums.ids.tolist() == plain.ids.tolist()
    np.testing.assert_allclose(sums.values, plain.values, rtol=1e-5)
    assert best_of_each(sums, 1, bits).ids.tolist() == [
        Scores(sums.ids[own], sums.values[own]).best(1).ids[0]
        for own in (sums.ids >> bits == number for number in range(shoppers))
    ]
