"""Suggestions from a trained model. At an elasticity of -3 the best price is 1.5 times the cost."""

import pytest

from pricing import loading
from runs.models import ModelRun


@pytest.mark.parametrize(
    ("cost", "suggested", "words"),
    [(40, 95, "thinner margin"), (66.67, 100, "Keep the price"), (85, 105, "wider margin")],
)
def test_the_price_steps_towards_the_most_profitable(market, cost, suggested, words):
    market.offer("ours", price=100, cost=cost)
    run = market.learn(market.sales("ours"))
    assert run.status == ModelRun.Status.PROMOTED
    assert run.score < run.baseline_score / 2
    price, reason = market.advice("ours")
    assert price == suggested
    assert words in reason


def test_it_follows_todays_stock_without_retraining(market):
    market.offer("ours", price=100, cost=55, stock=50_000)
    market.learn(market.sales("ours"))
    assert market.advice("ours")[0] == 95

    market.offer("ours", stock=40)
    price, reason = market.advice("ours")
    assert price == 105
    assert "sell out" in reason


def test_it_undercuts_only_where_being_cheapest_has_paid(market):
    histories = []
    for shop, lift in (("pays", 2), ("indifferent", 1)):
        market.offer(shop, price=100, cost=68)
        rows = market.sales(shop, periods=120)
        for at, row in enumerate(rows):
            row["rival_price"] = (87, 93, 98, 103, 108, 113)[at % 6]
            row["units"] *= lift if row["price"] < row["rival_price"] else 1
        histories.append(rows)
    market.offer("theirs", price=98)
    market.learn(*histories)
    price, reason = market.advice("pays")
    assert price == 95
    assert "under the lowest rival price, $98.00" in reason
    assert market.advice("indifferent")[0] >= 100


def test_a_price_moved_within_the_grid_is_still_advised(market):
    market.offer("ours", price=100, cost=40)
    market.learn(market.sales("ours"))
    market.offer("ours", price=111)
    assert market.advice("ours")[0] == 105.45


@pytest.mark.parametrize(
    ("shop", "change"),
    [
        ("ours", {"price": 130}),
        ("ours", {"cost": 90}),
        ("theirs", {"price": 140}),
        ("theirs", {"stock": 0}),
    ],
)
def test_terms_it_was_not_trained_for_keep_the_price(market, shop, change):
    market.offer("ours", price=100, cost=40)
    market.offer("theirs", price=110)
    market.learn(market.sales("ours"))
    assert market.advice("ours")[0] == 95

    market.offer(shop, **change)
    price, reason = market.advice("ours")
    assert price == (change.get("price", 100) if shop == "ours" else 100)
    assert "changed too much" in reason


@pytest.mark.parametrize(
    ("terms", "history", "words"),
    [
        ({"cost": 40}, {"periods": 1}, "Too little sales history"),
        ({"cost": 40}, {"units": 0}, "Too little sales history"),
        ({"cost": 40}, {"swing": 0}, "different prices"),
        ({"cost": 40}, {"elasticity": 2}, "did not fall"),
        ({"cost": 40, "price": 160}, {}, "near this price"),
        ({}, {}, "needs this offer's cost"),
    ],
)
def test_without_evidence_it_says_so_and_offers_the_rule(market, terms, history, words):
    terms = {"price": 100, **terms}
    market.offer("ours", **terms)
    market.offer("theirs", price=terms["price"] + 2)
    market.learn(market.sales("ours", **history))
    price, reason = market.advice("ours")
    assert price == terms["price"] + 2
    assert words in reason


def test_with_no_sales_the_run_is_skipped(market):
    market.offer("ours", price=100)
    assert market.learn().status == ModelRun.Status.SKIPPED


def test_a_shop_whose_curves_fail_on_its_latest_sales_gets_the_rule_alone(market):
    for shop in ("ours", "erratic"):
        market.offer(shop, price=100, cost=40)
    erratic = market.sales("erratic", periods=200)
    for row in erratic[-20:]:
        row["price"] = 200 - row["price"]
    market.learn(market.sales("ours", days=1), erratic)
    assert "predicted your latest sales poorly" in market.advice("erratic")[1]
    assert market.advice("ours")[0] == 95


def test_each_shop_is_cut_at_its_own_latest_sales(market):
    for shop in ("ours", "longer"):
        market.offer(shop, price=100)
    run = market.learn(market.sales("ours", periods=30), market.sales("longer", periods=100))
    assert run.held_out.startswith("13 periods")


def test_a_rivals_private_data_changes_nothing(market):
    market.offer("theirs", price=104, cost=80, stock=3)
    market.offer("ours", price=100, cost=60, stock=30)
    market.learn(market.sales("ours", units=10), market.sales("theirs"))
    before, advice = market.plan("ours"), market.advice("ours")

    market.offer("theirs", cost=10, stock=9000)
    market.learn(market.sales("theirs", elasticity=-8, units=5, periods=900, days=1))
    after = market.plan("ours")
    assert (after.elasticity, after.daily_units) == (before.elasticity, before.daily_units)
    assert (after.policy == before.policy).all()
    assert market.advice("ours") == advice


def test_a_large_shop_is_trained_in_batches(market, monkeypatch):
    monkeypatch.setattr(loading, "OFFERS_PER_BATCH", 2)
    costs = {"a": 40, "b": 85, "c": 85, "d": 40, "e": 85}
    for sku, cost in costs.items():
        market.offer("ours", sku, price=100, cost=cost)
    market.learn(*(market.sales("ours", sku) for sku in costs))
    assert len(market.demand("ours", "a").offer_ids) == 2
    assert [market.advice("ours", sku)[0] for sku in costs] == [95, 105, 105, 95, 105]
