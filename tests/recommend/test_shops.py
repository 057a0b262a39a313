"""Shops for you, and the shopper's say between equal offers."""

import random
import re

import pytest

from accounts.models import User
from reviews.models import Review
from shops.models import Shop
from storefront.front import directory, suggested_shops
from tests.queries import counted_queries

MUG = {"sku": 1, "title": "Mug", "barcode": "4006381333931", "price": 5}
TIE_BROKEN = "Your ratings of shops decided between equal offers."


def rate(operator, customer, **stars):
    rows = [{"customer": customer, "shop": s, "sku": "", "rating": r} for s, r in stars.items()]
    operator.load("reviews", rows)


@pytest.fixture
def mug(operator):
    """Shops a to d sell one mug at one price. Shoppers like a and c, or else b and d."""
    for shop in "abcd":
        operator.catalog(shop, [MUG])
    tastes = ({"a": 5, "b": 2, "c": 5, "d": 2}, {"a": 2, "b": 5, "c": 2, "d": 5})
    chance = random.Random(0)
    ratings = [
        {"customer": f"c{n}", "shop": shop, "sku": "", "rating": stars}
        for n in range(200)
        for shop, stars in chance.sample(list(tastes[n % 2].items()), 3)
    ]
    operator.load("reviews", ratings)
    Review.objects.update(is_verified=True)
    operator.train("recommend")
    return f"/products/{operator.product_ids('a')['1']}/"


def suggested(client, **parameters):
    results = client.get("/api/v1/recommendations/shops/", parameters).json()["results"]
    return [(each["slug"], each["reason"]["code"]) for each in results]


def reasons(page):
    return re.findall(r'<p class="why">([^<]+)', page.text)


def best(client, path):
    (found,) = (e for e in client.get(f"/api/v1{path}").json()["offers"] if e["is_best_offer"])
    return found


def test_shops_follow_the_shoppers_ratings_and_say_why(mug, operator, client, sign_in):
    rate(operator, "x", a=5, b=1)
    sign_in(customer="x")
    answer = client.get("/api/v1/recommendations/shops/?offset=1").json()
    assert (answer["count"], answer["personal"]) == (2, True)
    ((slug, reason),) = ((each["slug"], each["reason"]) for each in answer["results"])
    assert (slug, reason["code"], reason["shop"]) == ("c", "also_liked", "a")
    for path in ("/", "/shops/"):
        page = client.get(path)
        assert "Shops for you" in page.text
        assert reasons(page) == ["You rated this shop well", "Liked by shoppers who liked A"]
    assert reasons(client.get("/shops/?name=a")) == []
    rate(operator, "y", a=1)
    sign_in(customer="y")
    assert sorted(suggested(client)) == [("b", "fits_ratings"), ("d", "fits_ratings")]


def test_a_shops_name_in_a_reason_stays_text(mug, operator, client, sign_in):
    Shop.objects.filter(slug="a").update(name="<i>100%(x)s")
    rate(operator, "x", a=5)
    sign_in(customer="x")
    assert "Liked by shoppers who liked &lt;i&gt;100%(x)s" in reasons(client.get("/"))


def test_a_stranger_gets_the_best_rated_until_they_look_at_something(operator, client, settings):
    settings.COUNTRY = "US"
    for shop in ("fair", "good", "new", "poor", "far"):
        operator.catalog(shop, [{"sku": 1, "title": f"{shop} thing", "price": 5}])
    for shop, total in (("fair", 37), ("good", 48), ("poor", 15), ("far", 50)):
        Shop.objects.filter(slug=shop).update(rating_count=10, rating_sum=total)
    far = Shop.objects.get(slug="far")
    far.delivery_rules.create(name="Post", min_days=1, max_days=2, countries=["DE"])
    assert suggested(client) == [("good", "well_rated"), ("fair", "discover"), ("new", "discover")]
    assert "Shops to try" in client.get("/").text
    assert "Shops for you" not in client.get("/shops/").text
    for shop in ("new", "poor"):
        client.get(f"/products/{operator.product_ids(shop)['1']}/")
    assert suggested(client) == [("good", "well_rated"), ("new", "familiar"), ("fair", "discover")]
    assert "Shops for you" in client.get("/").text


def test_with_no_model_known_shops_leave_room_for_new_ones(operator, client, sign_in):
    for shop in "abcdef":
        operator.catalog(shop, [MUG])
    rate(operator, "x", a=5, b=5, c=4, d=2)
    sign_in(customer="x")
    assert [slug for slug, _ in suggested(client)] == ["a", "e", "b", "f", "c"]


def test_a_large_directory_is_read_only_in_part(mug, operator, client, sign_in, monkeypatch):
    for module in (directory, suggested_shops):
        monkeypatch.setattr(module, "BEST_RATED_KEPT", 1)
    operator.catalog("top", [{"sku": 1, "title": "Lamp", "price": 5}])
    Shop.objects.filter(slug="top").update(rating_count=100, rating_sum=400)
    assert suggested(client) == [("top", "discover")]
    rate(operator, "x", b=5)
    sign_in(customer="x")
    assert {slug for slug, _ in suggested(client)} == {"b", "d", "top"}
    client.get("/")  # fills what a process reads only once
    with counted_queries() as queries:
        client.get("/")
    assert len(queries) <= 8
    Shop.objects.filter(slug="d").update(is_away=True)
    assert {slug for slug, _ in suggested(client)} == {"b", "top"}


def test_of_equal_offers_each_shopper_gets_the_shop_that_suits_them(mug, operator, client, sign_in):
    usual = best(client, mug)
    assert not usual["best_offer_is_personal"]
    assert TIE_BROKEN not in client.get(mug, follow=True).text
    for shop in "abcd":
        rate(operator, shop, **{shop: 5})
        sign_in(customer=shop)
        own, page = best(client, mug), client.get(mug, follow=True).text
        assert (own["shop"], own["price"]) == (shop, usual["price"])
        assert own["best_offer_is_personal"] == (shop != usual["shop"]) == (TIE_BROKEN in page)
        assert re.findall(r'name="offer" value="(\d+)"', page)[:2] == [str(own["id"])] * 2


def test_a_tie_goes_to_a_shop_that_like_minded_shoppers_like(mug, operator, client, sign_in):
    for shop in "ab":
        operator.catalog(shop, [MUG | {"price": "5.01"}])
    for customer, stars, expected in (("x", {"a": 5, "b": 1}, "c"), ("y", {"a": 1, "b": 5}, "d")):
        rate(operator, customer, **stars)
        sign_in(customer=customer)
        assert best(client, mug)["shop"] == expected  # and not their favourite, a cent dearer


def test_other_peoples_unverified_ratings_tip_no_tie(mug, operator, client, sign_in):
    Review.objects.update(is_verified=False)
    operator.train("recommend")
    for shop in "ab":
        operator.catalog(shop, [MUG | {"price": "5.01"}])
    rate(operator, "y", a=1, b=5)
    sign_in(customer="y")
    assert best(client, mug)["shop"] == "c"  # the older offer, though like minds prefer d


def test_a_buyers_second_unverified_rating_tips_no_tie(mug, operator, client, sign_in):
    of_c_and_d = Review.objects.filter(shop__slug__in=["c", "d"])
    contrary = [
        {"id": id_, "customer": customer, "shop": shop, "sku": "", "rating": 7 - stars}
        for id_, customer, shop, stars in of_c_and_d.values_list(
            "id", "user__reference", "shop__slug", "rating"
        )
    ]
    operator.load("reviews", contrary)
    operator.train("recommend")
    for shop in "ab":
        operator.catalog(shop, [MUG | {"price": "5.01"}])
    rate(operator, "y", a=1, b=5)
    sign_in(customer="y")
    assert best(client, mug)["shop"] == "d"


def test_with_personalisation_off_ratings_play_no_part(mug, operator, client, sign_in):
    rate(operator, "x", **{best(client, mug)["shop"]: 1})
    usual, shops = best(client, mug), suggested(client)
    user = sign_in(customer="x")
    assert best(client, mug)["shop"] != usual["shop"]
    assert suggested(client) != shops
    User.objects.filter(id=user.id).update(personalisation=False)
    assert (best(client, mug), suggested(client)) == (usual, shops)
