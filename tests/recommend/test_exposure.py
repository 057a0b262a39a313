"""New products and small shops get their share of the reserved places."""

from collections import Counter
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from catalog.matching.decisions import undo_merge
from catalog.models import Listing
from recommend.rules.lottery import winners
from recommend.rules.newcomers import NEW_FOR_DAYS
from shops.delivery.rules import save_rule
from shops.models import DeliveryRule, Shop
from tests.recommend.listing import bottles, listed, made_up_words, sku_of, stock, visit

SMALL = ["71", "72", "73", "74"]  # each is its slug and its name


@pytest.fixture
def later(monkeypatch):
    """Sets the clock this far from the present."""
    now = timezone.now()
    return lambda **time: monkeypatch.setattr(timezone, "now", lambda: now + timedelta(**time))


@pytest.fixture
def market(operator):
    """Two large shops sell bottles cheaply. Each small one has two, too dear to rank well."""
    for seed, shop in enumerate(["a", "b"]):
        stock(operator, shop, bottles(20, seed), price=1)
    for seed, shop in enumerate(SMALL, 2):
        stock(operator, shop, bottles(2, seed), price=90)
    stock(operator, "a", made_up_words(9, seed=9), price=50)
    skus = list(operator.product_ids("a"))[:20]
    events = [
        {"customer": f"c{n}", "shop": "a", "sku": skus[n % 20], "event": "view", "time": 10**9}
        for n in range(400)
    ]
    operator.load("events", events)
    operator.train("search")


def shops_by_product(operator, shops):
    return {id_: shop for shop in shops for id_ in operator.product_ids(shop).values()}


def top_tens(operator):
    return [(row["customer"], int(row["product_id"])) for row in operator.export("recommendations")]


def reasons(client, code):
    return [each for each in listed(client) if each["reason"]["code"] == code]


def test_small_shops_share_one_place_in_ten_across_shoppers(market, operator):
    small = shops_by_product(operator, SMALL)
    shown = [(customer, id_) for customer, id_ in top_tens(operator) if id_ in small]
    assert sorted(Counter(customer for customer, _ in shown).values()) == [1] * 400
    assert {id_ for _, id_ in shown} == set(small)
    assert all(70 <= places <= 130 for places in Counter(small[id_] for _, id_ in shown).values())


def test_a_shoppers_draw_holds_for_the_day_and_changes_with_it(market, client, sign_in, later):
    sign_in(customer="c1")
    assert listed(client) == listed(client)
    tenths = []
    for days in range(12):
        later(days=days)
        tenths.append(listed(client)[9])
    assert {each["reason"]["code"] for each in tenths} == {"small_shop"}
    assert len({each["shop_name"] for each in tenths} & set(SMALL)) >= 3


def test_strangers_see_every_small_shop_within_a_day_or_two(market, client, later):
    seen = set()
    for hours in range(36):
        later(hours=hours)
        seen.add(listed(client, limit=10)[9]["shop_name"])
    assert seen == set(SMALL)


def test_a_flood_of_uploads_wins_no_more_places_than_one_product(operator):
    def rods(count, seed):
        return [f"{word} fishing rod" for word in made_up_words(count, seed, each=1)]

    for seed, shop in enumerate("ab"):
        stock(operator, shop, rods(10, seed) + made_up_words(400, seed + 2), price=1)
    view = {"shop": "a", "sku": sku_of(0, rods(1, 0)[0]), "event": "view", "time": 10**9}
    operator.load("events", [{**view, "customer": f"c{n}"} for n in range(300)])
    operator.train("search")
    stock(operator, "flood", rods(100, 20), price=90)
    stock(operator, "single", rods(1, 21), price=90)
    shops = shops_by_product(operator, ["flood", "single"])
    places = Counter(shops.get(id_) for _, id_ in top_tens(operator))
    assert places["flood"] + places["single"] == 300
    assert places["flood"] == pytest.approx(150, abs=30)


def test_shops_win_in_proportion_to_fit_whatever_they_enter():
    shops, fits = np.array([1, 2, *[3] * 50]), np.array([1.0, 0.5, *[0.5] * 50])
    draws = [winners(np.arange(len(shops)), shops, fits, seed) for seed in range(2000)]
    assert np.bincount([shops[draw[0]] for draw in draws])[1:] / 2000 == pytest.approx(
        [0.5, 0.25, 0.25], abs=0.03
    )
    assert all(sorted(shops[draw[:3]]) == [1, 2, 3] and len(draw) == 5 for draw in draws)


def test_what_the_store_opened_with_is_not_new(market, client):
    assert reasons(client, "new") == []
    assert {each["shop_name"] for each in reasons(client, "small_shop")} <= set(SMALL)


def test_a_trial_with_a_few_products_is_not_the_opening(operator, client):
    stock(operator, "a", bottles(2))
    operator.train("search")
    stock(operator, "a", bottles(60, seed=1))
    operator.train("search")
    assert reasons(client, "new") == []


def test_an_upload_is_new_for_a_fortnight(market, operator, client, later):
    (upload,) = stock(operator, "a", ["Garden hose"], price=90)
    operator.train("search")
    later(days=NEW_FOR_DAYS - 2)
    assert [each["id"] for each in reasons(client, "new")] == [upload]
    later(days=NEW_FOR_DAYS + 1)
    assert reasons(client, "new") == []


def test_uploading_a_product_again_does_not_make_it_new(market, operator, client):
    sku = next(iter(operator.product_ids("b")))
    for price in ("<clear>", 1):
        operator.catalog("b", f"sku,title,price\n{sku},Brand new glass bottle,{price}\n")
    operator.catalog("b", [{"sku": "again", "title": bottles(20, 1)[5], "price": 1}])
    assert reasons(client, "new") == []


def test_a_shop_that_shoppers_flock_to_is_not_small(market, operator, client, later):
    sku = next(iter(operator.product_ids(SMALL[0])))
    event = {"shop": SMALL[0], "sku": sku, "event": "view", "time": 10**9}
    operator.load("events", [{**event, "customer": f"fan{n}"} for n in range(200)])
    operator.train("recommend")
    small = set()
    for hours in range(10):
        later(hours=hours)
        small |= {each["shop_name"] for each in reasons(client, "small_shop")}
    assert small == set(SMALL) - {SMALL[0]}


def test_no_place_is_reserved_for_what_does_not_fit(operator, client):
    start, *_ = stock(operator, "a", bottles(30))
    stock(operator, "small", ["Garden hose"])
    operator.train("search")
    visit(client, start)
    assert "small_shop" not in [each["reason"]["code"] for each in listed(client, limit=30)]


def shared_bottle(operator, prices):
    """Gives its id. The shops upload it in this order."""
    for shop, price in prices.items():
        row = {"sku": "s", "title": "Shared bottle", "barcode": "5901234123457", "price": price}
        operator.catalog(shop, [row])
    return operator.product_ids(shop)["s"]


@pytest.mark.parametrize(
    ("prices", "is_far"),
    [({"small": 80, "a": 90}, True), ({"a": 90, "small": 90}, False)],
    ids=["the small shop does not deliver", "a large shop has the same price"],
)
def test_a_small_shops_place_shows_a_small_shop_that_delivers(operator, client, prices, is_far):
    stock(operator, "small", ["Garden hose"], stock=0)
    stock(operator, "a", bottles(30), price=1)
    shared = shared_bottle(operator, prices)
    if is_far:
        small = Shop.objects.get(slug="small")
        save_rule(DeliveryRule(shop=small, name="Post", countries=["NZ"], min_days=1, max_days=2))
    operator.train("search")
    assert reasons(client, "small_shop") == []
    client.cookies["deliver_to"] = "NZ||"
    assert [each["id"] for each in reasons(client, "small_shop")] == [shared] * is_far


def test_parting_old_listings_changes_nobodys_age(operator, client, sign_in):
    stock(operator, "a", bottles(30), price=1)
    stock(operator, "b", bottles(30, seed=1), price=1)
    shared_bottle(operator, {"a": 80, "b": 90})
    operator.train("search")
    (upload,) = stock(operator, "a", ["Garden hose"], price=90)
    undo_merge(Listing.objects.get(shop__slug="b", title="Shared bottle").id, sign_in(admin=True))
    assert operator.product_ids("b")["s"] > upload
    operator.train("search")
    assert [each["id"] for each in reasons(client, "new")] == [upload]
