"""What conduct, and reviews of a shop, do to the hybrid score."""

import pytest

from accounts.models import User
from activity.models import Event
from orders.handling import returns, steps
from reviews.models import Review
from shops.models import Shop
from tests import ordering

UNKNOWN = pytest.approx(0.7)


@pytest.fixture(autouse=True)
def _catalog(operator):
    operator.catalog("a", "sku,title,price,barcode\nt,Tea,5,4006381333931\nm,Mug,5,\n")
    operator.catalog("b", "sku,title,price,barcode\nt,Tea,6,4006381333931\n")


@pytest.fixture
def sentiment(operator, client):
    def after_the_night(query="tea"):
        operator.train("sentiment")
        return client.get("/api/v1/search/", {"q": query}).json()["results"][0]["parts"][
            "sentiment"
        ]

    return after_the_night


def buy(operator, customer, *days):
    event = {"customer": customer, "shop": "a", "sku": "t", "event": "purchase"}
    operator.load("events", [{**event, "time": f"2024-03-{day:02}"} for day in days])


def test_buying_again_counts_once_as_praise_and_gives_no_stars(operator, sentiment, client):
    buy(operator, "once", 1)
    buy(operator, "in a hurry", 1, 2)
    assert sentiment() == UNKNOWN
    buy(operator, "loyal", 1, 10, 20, 30)
    assert sentiment() == pytest.approx(0.75)
    assert sentiment("mug") == UNKNOWN
    assert client.get("/api/v1/search/?q=tea").json()["results"][0]["rating_count"] == 0


def test_a_return_counts_against_until_it_is_withdrawn(sentiment):
    Shop.objects.update(return_days=14)
    part = ordering.order({"a/t": 1}).parts.get()
    steps.ship(part, ordering.SHOP, steps.Tracking())
    steps.deliver(part, ordering.SHOP)
    asked = returns.request_return(part, ordering.SHOPPER, {part.lines.get().id: 1}, "Stale")
    assert sentiment() == pytest.approx(0.575)
    returns.withdraw_return(asked, ordering.SHOPPER)
    assert sentiment() == UNKNOWN


def test_a_review_speaks_in_place_of_its_writers_conduct(operator, sentiment):
    buy(operator, "ann", 1, 20)
    sentiment()
    operator.load("reviews", "shop,sku,customer,rating\na,t,ann,1\n")
    assert sentiment() == pytest.approx(0.525)


def test_sellers_and_cleared_histories_have_no_say(operator, sentiment):
    buy(operator, "seller", 1, 20)
    buy(operator, "private", 1, 20)
    Shop.objects.get(slug="a").memberships.create(user=User.objects.get(reference="seller"))
    assert sentiment() == pytest.approx(0.75)
    Event.objects.filter(user__reference="private").delete()
    assert sentiment() == UNKNOWN


def test_a_product_leans_with_the_shop_whose_price_it_shows(operator, sentiment):
    operator.load("reviews", "shop,sku,rating\n" + "a,,1\n" * 7 + "b,,5\n" * 3)
    assert sentiment() == sentiment("mug") == pytest.approx(0.7 - 0.98 / 8, abs=1e-3)
    operator.catalog("b", "sku,price\nt,4\n")
    assert sentiment() == pytest.approx(0.7 + 0.3 / 8, abs=1e-3)
    Review.objects.update(status=Review.Status.HELD)
    assert sentiment() == sentiment("mug") == UNKNOWN
