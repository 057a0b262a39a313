"""What the fit makes of the shapes in which sales files come."""

from datetime import date

import numpy as np
import pytest

from pricing.demand.curves import PRICE, PROMO


@pytest.fixture(autouse=True)
def kettle(market):
    market.offer("ours", price=100, cost=50)  # a markup that implies an elasticity of -2


@pytest.mark.parametrize("days", [1, 7, 14, 30])
def test_the_period_is_inferred(market, days):
    rows = market.sales("ours", units=40 * days, days=days, elasticity=-4)
    if days == 30:
        for at, row in enumerate(rows):
            row["date"] = date(2020 + at // 12, at % 12 + 1, 1)
    market.learn(rows)
    plan = market.plan("ours")
    assert plan.daily_units == pytest.approx(40, rel=0.1)
    assert plan.elasticity == pytest.approx(-4, abs=0.4)


@pytest.mark.parametrize("omits_zeros", [False, True])
def test_a_slow_seller_is_not_overrated(market, omits_zeros):
    rows = market.sales("ours", units=0.3, days=1, periods=700, swing=0)
    market.learn([row for row in rows if row["units"] or not omits_zeros])
    demand = market.demand("ours")
    assert np.exp(demand.base + demand.noise_variance / 2) == pytest.approx([0.3], rel=0.25)


def test_prices_hidden_by_omitted_days_are_no_evidence(market):
    rows = market.sales("ours", units=0.2, days=1, periods=400)
    market.learn([row for row in rows if row["units"]])
    assert "days without a sale" in market.advice("ours")[1]
    market.learn(rows)
    assert "Too little" not in market.advice("ours")[1]


def test_a_good_sellers_missing_weeks_are_not_zeros(market):
    market.learn([row for at, row in enumerate(market.sales("ours")) if at % 3])
    assert market.plan("ours").daily_units == pytest.approx(200 / 7, rel=0.1)


def test_days_missing_for_a_whole_busy_shop_are_not_zeros(market):
    skus = [f"pan{number}" for number in range(12)]
    for sku in skus:
        market.offer("ours", sku, price=100, cost=50)
    rows = [row for sku in skus for row in market.sales("ours", sku, units=2, days=1, periods=90)]
    market.learn([row for row in rows if row["units"] and row["date"].day % 3])
    assert np.exp(market.demand("ours", "pan0").base).mean() == pytest.approx(2, rel=0.15)


def test_giveaways_are_ignored_and_a_days_prices_are_added_up(market):
    rows = market.sales("ours", units=20, days=1)
    second_price = [{**row, "price": row["price"] + 0.01} for row in rows]
    free = [{**row, "price": 0, "units": 500} for row in rows[::4]]
    market.learn(rows + second_price + free)
    assert market.plan("ours").daily_units == pytest.approx(40, rel=0.1)


def test_a_promotion_is_not_taken_for_the_price(market):
    rows = market.sales("ours", periods=100)
    for at, row in enumerate(rows):
        row["promo"] = int(row["price"] == 90 and at % 3 > 0)
        row["units"] *= 1 + row["promo"]
    market.learn(rows)
    [effects] = market.demand("ours").effects
    assert effects[PRICE] == pytest.approx(-3, abs=0.3)
    assert np.exp(effects[PROMO]) == pytest.approx(2, rel=0.1)
    assert market.plan("ours").daily_units == pytest.approx(200 / 7, rel=0.1)


def test_only_true_drivers_are_used(market):
    rows = market.sales("ours", periods=100)
    for at, row in enumerate(rows):
        row["advertised"] = int(at % 5 == 0)
        row["units"] += row["units"] // 2 * row["advertised"]
        row["umsatz"] = row["units"] * row["price"]
        row["profit"] = row["units"] * (row["price"] - 50)
        row["orders"] = int(row["units"] * 0.8)
        row["with tax"] = row["price"] * 2
        row["week"] = at
        row["till"] = 17
    market.learn(rows)
    assert [driver.name for driver in market.demand("ours").drivers] == ["advertised"]
    assert market.plan("ours").elasticity == pytest.approx(-3, abs=0.3)


def test_no_curve_slopes_upward(market):
    market.learn(market.sales("ours", elasticity=4))
    assert market.demand("ours").effects[0, PRICE] < 0


def test_an_untested_offer_starts_from_its_markup_and_leans_to_its_shop(market):
    market.learn(market.sales("ours", swing=0))
    assert market.demand("ours").effects[0, PRICE] == pytest.approx(-2)

    skus = [f"pan{number}" for number in range(6)]
    for sku in skus:
        market.offer("ours", sku, price=100, cost=50)
    market.learn(*(market.sales("ours", sku, elasticity=-5) for sku in skus))
    assert -5 < market.demand("ours").effects[0, PRICE] < -4
