"""Grades in a small store, where the past mean rating serves."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from reviews.grades import nightly
from reviews.grades.nightly import grade_shops
from reviews.models import Review
from reviews.models.grades import Grading
from reviews.totals import refresh_totals
from shops.models import Shop
from tests.ordering import offer
from tests.queries import counted_queries


def public(slug):
    return Client().get(f"/api/v1/shops/{slug}/grade/").json()


def best(path):
    offers = Client().get(f"/api/v1{path}").json()["offers"]
    (found,) = (each for each in offers if each["is_best_offer"])
    return found


@pytest.mark.parametrize(("stars", "grade"), [(5, "good"), (4, "good"), (3, "average"), (2, "bad")])
def test_training_sentiment_grades_a_store_with_stars_and_no_text(
    kettle, review, operator, stars, grade
):
    review("first", stars, 6)
    review("first", stars, 4, of_listing=True)
    operator.train("sentiment")
    assert (public("first")["grade"], public("first")["method"]) == (grade, "mean")
    assert public("second")["grade"] is None


def test_shoppers_see_the_grade_wherever_they_meet_the_shop(kettle, review, client):
    review("first", 5)
    pages = (kettle, "/shops/", "/shops/first/", "/shops/first/grade/")
    assert not any("Good experience" in client.get(each, follow=True).text for each in pages)
    with counted_queries() as before:
        client.get(kettle)
    count = len(before)
    grade_shops()
    assert all("Good experience" in client.get(each, follow=True).text for each in pages)
    with counted_queries() as after:
        client.get(kettle)
    assert len(after) == count
    assert "too little history" in client.get("/shops/first/grade/").text
    assert best(kettle)["shop_grade"] == "good"


def test_a_grade_with_too_little_evidence_is_for_the_seller_alone(kettle, review, report, client):
    review("first", 1, 9)
    grade_shops()
    assert public("first")["grade"] is None
    for path in (kettle, "/shops/", "/shops/first/", "/shops/first/grade/"):
        assert "Bad experience" not in client.get(path, follow=True).text
    own = report("first")
    assert (own["grade"], own["is_public"], own["buyers_lacking"]) == ("bad", False, 1)
    assert "1 more verified buyer." in client.get("/seller/first/grade/").text
    review("first", 1, 1)
    assert "after the next nightly grading" in client.get("/seller/first/grade/").text
    grade_shops()
    assert "The grade is public" in client.get("/seller/first/grade/").text


def test_one_buyer_counts_once(kettle, review, report):
    (fan,) = review("first", 5, 1)
    review("first", 5, 30, of_listing=True, user_id=fan.user_id)
    review("first", 1, 3)
    grade_shops()
    own = report("first")
    assert (own["buyers"], own["score"], own["is_public"]) == (4, 2, False)


@pytest.mark.parametrize(
    "kind",
    [
        {"is_verified": False},
        {"is_verified": False, "source": "Social media"},
        {"status": Review.Status.HELD},
        {"status": Review.Status.REMOVED},
    ],
    ids=["unverified", "from elsewhere", "held", "removed"],
)
@pytest.mark.parametrize("price", ["20.00", "20.10"], ids=["a tie", "nearly"])
def test_other_reviews_move_no_grade_and_no_offer(
    kettle, review, report, operator, client, kind, price
):
    operator.catalog("second", [{"sku": "k", "price": price}])
    operator.catalog(
        "dear", [{"sku": "k", "title": "Kettle", "barcode": offer("first/k").barcode, "price": 30}]
    )
    Shop.objects.get(slug="dear").delivery_rules.create(name="Post", min_days=1, max_days=3)
    shopper = Client()
    shopper.post("/cart/add/", {"offer": offer("dear/k").id, "quantity": 1})
    for shop in ("first", "second"):
        review(shop, 4)

    def outcome():
        grade_shops()
        reports = [report(shop) | {"graded_at": None} for shop in ("first", "second")]
        cheapest = shopper.get("/cart/cheapest/").text
        named = [f"/shops/{shop}/" in cheapest for shop in ("first", "second")]
        return reports, best(kettle)["shop"], named

    def flood(**values):
        for of_listing in (False, True):
            review("first", 1, 20, of_listing=of_listing, text="Bad", polarity=-1, **values)
            review("second", 5, 20, of_listing=of_listing, text="Fine", polarity=1, **values)

    before = outcome()
    assert before[1] == "first"
    assert sum(before[2]) == 1
    flood(**kind)
    assert outcome() == before
    flood()  # verified ones do
    assert (outcome()[1], public("first")["grade"]) == ("second", "bad")


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (None, 5, "Only $0.10 more than the cheapest, from a shop graded good."),
        (1, None, "Only $0.10 more than the cheapest, whose shop is graded bad."),
    ],
)
def test_the_grade_wins_the_best_offer_and_the_page_says_so(
    kettle, review, client, first, second, words
):
    review("first" if first else "second", first or second, of_listing=True)
    assert best(kettle)["shop"] == "first"
    grade_shops()
    assert (best(kettle)["shop"], best(kettle)["best_offer_code"]) == ("second", "better_graded")
    assert words in client.get(kettle, follow=True).text


@pytest.mark.parametrize("of_listing", [False, True])
def test_a_grade_goes_with_its_evidence_at_once(kettle, review, of_listing):
    reviews = review("first", 5, 11, of_listing=of_listing)
    grade_shops()
    for gone, grade in zip(reviews, ("good", None), strict=False):
        Review.objects.filter(id=gone.id).update(status=Review.Status.REMOVED)
        changed = {"listing_ids": [gone.listing_id]} if of_listing else {"shop_ids": [gone.shop_id]}
        refresh_totals(**changed)
        assert public("first")["grade"] == grade


def test_a_review_removed_during_the_grading_leaves_no_public_grade(kettle, review, monkeypatch):
    gone, *_ = review("first", 5)
    monkeypatch.setattr(nightly, "hold_contest", lambda cases: gone.delete() and None)
    grade_shops()
    assert public("first")["grade"] is None


def test_reviews_without_a_date_or_dated_ahead_count(kettle, review):
    review("first", 5, 5, time=None)
    review("first", 5, 5, time=timezone.now() + timedelta(days=9999))
    grade_shops()
    assert public("first")["grade"] == "good"


def test_typical_figures_wait_for_enough_shops_to_hide_each(kettle, review, report, operator):
    for shop in "abc":
        operator.catalog(shop, "sku,title,price\n1,Mug,5\n")
    for shop, stars in (("first", 5), ("second", 4), ("a", 4), ("b", 4)):
        review(shop, stars)
    grade_shops()
    assert report("first")["figures"]["rating"]["typical"] is None
    review("c", 3)
    grade_shops()
    own = report("first")
    rating = own["figures"].pop("rating")
    assert (rating["own"], rating["typical"]) == (5, pytest.approx(4))
    assert own["score"] == pytest.approx(4 + rating["effect"]) == (10 * 5 + 5 * 4) / 15
    assert {each["effect"] for each in own["figures"].values()} == {None}


def test_pages_before_any_grading_and_of_a_hidden_shop(kettle, client, sign_in, report):
    assert "no grade yet" in client.get("/shops/first/grade/").text
    assert (report("first")["score"], public("first")["method"]) == (None, None)
    assert "10 more verified buyers" in client.get("/seller/first/grade/").text
    sign_in(admin=True)
    assert "not been graded yet" in client.get("/dashboard/grades/").text
    Shop.objects.filter(slug="first").update(status=Shop.Status.SUSPENDED)
    for path in ("/shops/first/grade/", "/api/v1/shops/first/grade/"):
        assert client.get(path).status_code == 404


def test_old_gradings_are_dropped(kettle, monkeypatch):
    monkeypatch.setattr(nightly, "_GRADINGS_KEPT", 2)
    ids = [grade_shops().id for _ in range(3)]
    assert sorted(Grading.objects.values_list("id", flat=True)) == ids[1:]
