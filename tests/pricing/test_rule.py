"""Suggestions for offers with no history, and with no model at all."""

import pytest
from django.core.management import CommandError

from catalog.models import Offer
from pricing.advice import Basis
from pricing.suggestions import review_order, suggest_prices
from shops.models import Shop
from tests.queries import counted_queries


@pytest.mark.parametrize(
    ("terms", "rival", "suggested", "words"),
    [
        ({"cost": 50}, 98, 98, "match the lowest rival price, $98.00"),
        ({"cost": 50}, 80, 95, "move 5% towards"),
        ({"cost": 50}, 120, 105, "move 5% towards"),
        ({"cost": 50}, 100, 100, "already match"),
        ({"cost": 97}, 90, 100, "nothing over your cost"),
        ({}, 98, 100, "until you give your cost"),
        ({"cost": 0}, 98, 100, "until you give your cost"),
        ({}, 103, 103, "Too little sales history"),
        ({"cost": 103}, 90, 105, "selling at a loss"),
        ({"cost": 150}, 102, 100, "below your cost of $150.00"),
        ({"cost": 50, "stock": 0}, 98, 100, "Out of stock"),
    ],
)
def test_the_plain_rule(market, terms, rival, suggested, words):
    market.offer("ours", price=100, **terms)
    market.offer("theirs", price=rival)
    price, reason = market.advice("ours")
    assert price == suggested
    assert words in reason


def test_only_public_credible_like_offers_in_stock_are_rivals(market):
    market.offer("ours", price=100, cost=5)
    market.offer("fair", price=99)
    market.offer("sold-out", price=96, stock=0)
    market.offer("second-hand", price=96, condition="used")
    market.offer("slip", price=9.6)
    for shop in ("suspended", "other-size"):
        market.offer(shop, price=96)
    assert market.advice("ours")[0] == 96

    Shop.objects.filter(slug="suspended").update(status=Shop.Status.SUSPENDED)
    Offer.objects.filter(shop__slug="other-size").update(options={"size": "S"})
    assert market.advice("ours")[0] == 99


def test_a_lone_outlier_is_no_rival(market):
    market.offer("ours", price=100, cost=5)
    market.offer("slip", price=1000)
    price, reason = market.advice("ours")
    assert price == 100
    assert "no comparable rival" in reason


def test_a_shop_waiting_for_approval_gets_suggestions(market):
    market.offer("ours", price=100, cost=50)
    market.offer("theirs", price=98)
    Shop.objects.filter(slug="ours").update(status=Shop.Status.PENDING)
    assert market.advice("ours")[0] == 98


def test_the_export_lists_the_priced_offers(operator):
    operator.catalog("ours", "sku,title,price\na,Kettle,12.5\nb,Toaster,\nc,Whisk,0\n")
    [row] = operator.export("prices", "--shop", "ours")
    assert list(row) == ["sku", "price", "suggested_price", "reason"]
    assert (row["sku"], row["price"], row["suggested_price"]) == ("a", "12.50", "12.50")
    with pytest.raises(CommandError, match="nobody"):
        operator.export("prices", "--shop", "nobody")


def test_changes_come_first_and_the_models_before_the_rules(market):
    for sku in ("alone", "matched", "learned"):
        market.offer("ours", sku, price=100, cost=30)
    market.offer("theirs", "matched", price=98)
    market.learn(market.sales("ours", "learned"))
    ordered = sorted(suggest_prices(Shop.objects.get(slug="ours")), key=review_order)
    assert [(each.sku, each.basis, each.is_change) for each in ordered] == [
        ("learned", Basis.MODEL, True),
        ("matched", Basis.RULE, True),
        ("alone", Basis.NONE, False),
    ]


def test_the_catalog_is_read_in_two_queries(operator):
    rows = [
        {"sku": n, "title": f"Pan {n}", "brand": "Acme", "model": f"AB-{1000 + n}", "price": 10}
        for n in range(60)
    ]
    for slug in ("ours", "theirs"):
        operator.catalog(slug, rows)
    shop = Shop.objects.get(slug="ours")
    with counted_queries() as queries:
        assert [each.rival_price for each in suggest_prices(shop)] == [1000] * 60
    assert sum("catalog_" in query["sql"] for query in queries) == 2
