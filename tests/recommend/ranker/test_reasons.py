"""Each reason is checked against the raw steps and the catalog."""

from collections import Counter

import numpy as np
import pytest

from recommend.reasons import Why
from recommend.steps import Act
from tests.recommend.ranker.stores import (
    catalog_of,
    in_order,
    random_steps,
    shelf_of,
    step,
    taste,
    trained,
)

PRODUCTS, WIDTH, SHOPPERS = 300, 3, 80


def test_every_reason_is_true():
    random = np.random.default_rng(0)
    categories, brands, stated = (random.integers(0, n, PRODUCTS + 1) for n in (20, 20, 2))
    catalog = catalog_of(PRODUCTS, WIDTH, categories=categories, brands=brands, stated=stated > 0)
    orders = [
        step(item, Act.PURCHASE, by=by, order=by)
        for by in range(100, 160)
        for item in (by % 30 + 1, by % 30 + 101)
    ]
    steps = in_order([*random_steps(600, PRODUCTS, SHOPPERS).tolist(), *orders])
    recommender = trained(catalog, steps)

    def by_product(*acts):
        done = steps[np.isin(steps["act"], acts)]
        return [set(done["shopper"][done["item"] == n].tolist()) for n in range(PRODUCTS + 1)]

    choosers = by_product(Act.VIEW, Act.CART, Act.PURCHASE, Act.REVIEW)
    buyers, counts = by_product(Act.PURCHASE), Counter()
    for seed in range(60):
        own = random_steps(1 + seed % 6, PRODUCTS, 1, seed=seed + 1)
        shopper = taste(recommender, catalog.goods, *own.tolist())
        searched = set(own["item"][own["act"] == Act.SEARCH].tolist())
        against = np.isin(own["act"], (Act.DISMISS, Act.RETURN)) | (own["stars"] == 1)
        met = set(own["item"][own["act"] != Act.SEARCH].tolist())
        wanted = met - set(own["item"][against].tolist())
        ids = shopper.leads.ids
        assert met.isdisjoint(ids.tolist())
        for id_, (why, other) in zip(ids.tolist(), shopper.reasons(ids), strict=True):
            counts[why] += 1
            assert other in wanted or not other
            assert {
                Why.SIMILAR: other in shelf_of(id_, WIDTH),
                Why.ALSO_CHOSEN: choosers[id_] & choosers[other],
                Why.BOUGHT_TOGETHER: len(buyers[id_] & buyers[other]) >= 2,
                Why.SAME_BRAND: brands[id_] == brands[other] > 0 and stated[[id_, other]].all(),
                Why.SAME_CATEGORY: categories[id_] == categories[other] > 0,
                Why.SEARCHED: searched,
                Why.LIKE_YOU: any(choosers[id_] & choosers[each] for each in wanted | searched),
                Why.POPULAR: choosers[id_],
                Why.DISCOVER: not other,
            }[why], (seed, id_, why, other)
    assert len(counts) >= 8, counts


@pytest.mark.parametrize("is_stated", [True, False])
def test_a_brand_is_named_only_where_shops_state_it(is_stated):
    catalog = catalog_of(4, 1, brands=[0, 7, 7, 8, 8], stated=is_stated)
    shopper = taste(trained(catalog, in_order([step(4, by=9)])), catalog.goods, step(1))
    (reason,) = shopper.reasons(np.array([2]))
    assert reason == ((Why.SAME_BRAND, 1) if is_stated else (Why.DISCOVER, 0))


def test_a_category_is_named_only_where_shops_state_it():
    catalog = catalog_of(6, 2, categories=[0, 1, 1, 1, 0, 2, 2])  # 4 is like 3 in text
    shopper = taste(trained(catalog, in_order([step(6, by=9)])), catalog.goods, step(1))
    assert shopper.reasons(np.array([3, 4])) == [(Why.SAME_CATEGORY, 1), (Why.DISCOVER, 0)]


def test_a_product_newer_than_the_shelf_has_no_category_to_share():
    catalog = catalog_of(6, 1, categories=1)
    shopper = taste(trained(catalog, in_order([step(6, by=9)])), catalog.goods, step(7))
    assert shopper.reasons(np.array([3])) == [(Why.DISCOVER, 0)]
