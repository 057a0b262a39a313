"""The figures that a shop's orders, offers and written reviews give."""

from datetime import date, timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from catalog.models import Offer
from orders.handling.credits import Credit, cancel, mark_lost, mark_refused, refund
from orders.handling.steps import Tracking, deliver, ship
from orders.models import Part
from reviews.aspects.kinds import Aspect
from reviews.grades.nightly import grade_shops
from reviews.models import Mention
from tests.ordering import OPERATOR, SHOP, SHOPPER, order


@pytest.fixture
def figures(kettle, report):
    def figures(slug="first"):
        grade_shops()
        return {name: each["own"] for name, each in report(slug)["figures"].items()}

    return figures


def ordered(buyer, days_ago=0, units=1):
    part = order({"first/k": units}, email=f"{buyer}@example.com").parts.get()
    Part.objects.filter(id=part.id).update(confirmed=F("confirmed") - timedelta(days=days_ago))
    return part


def sent(part):
    ship(part, SHOP, Tracking())
    return part


def delivered(part):
    deliver(sent(part), SHOP)


@pytest.mark.parametrize(
    ("happens", "days_ago", "late", "cancelled"),
    [
        (delivered, 2, 0, 0),
        (delivered, 10, 1, 0),
        (sent, 2, None, None),
        (sent, 10, 1, None),
        (lambda part: cancel(part, SHOP, "Sold out"), 0, None, 1),
        (lambda part: cancel(part, SHOPPER), 0, None, None),
        (lambda part: cancel(part, OPERATOR, "Fraud"), 0, None, None),
        (lambda part: cancel(part, SHOPPER), 10, 1, None),
        (lambda part: mark_lost(sent(part), OPERATOR, "Lost"), 0, None, 1),
        (lambda part: mark_refused(sent(part), SHOP), 0, None, None),
        (lambda part: refund(part, SHOP, Credit({part.lines.get().id: 1}), key="1"), 0, None, 1),
    ],
)
def test_only_what_is_the_shops_doing_counts(figures, happens, days_ago, late, cancelled):
    happens(ordered("ann", days_ago, units=2))
    found = figures()
    assert (found["late"], found["cancelled"]) == (late, cancelled)


def test_a_buyer_with_many_orders_counts_once(figures):
    for _ in range(3):
        delivered(ordered("ann", 10))
    delivered(ordered("bob"))
    found = figures()
    assert (found["late"], found["dispatch_days"]) == (0.5, pytest.approx(5, abs=0.01))


def test_prices_discounts_and_age_come_from_the_offers_and_not_from_costs(figures, operator):
    assert figures()["discounted"] == 0
    made = timezone.now().date() - timedelta(days=100)
    row = {"sku": "k", "price": "15.00", "list_price": 25, "manufactured": date.isoformat(made)}
    operator.catalog("first", [row])
    found = figures()
    assert (found["price_to_list"], found["discounted"], found["stock_age"]) == (0.6, 1, 100)
    assert found["price_to_rivals"] == pytest.approx(15 / 20.1)
    Offer.objects.update(cost=1)
    assert figures() == found
    Offer.objects.filter(shop__slug="second").update(condition="used")
    assert figures()["price_to_rivals"] is None


def test_only_verified_buyers_words_count(figures, review):
    review("first", 5, 1, polarity=1)  # no words
    for is_verified, sentiment, polarity in ((True, 0, -0.5), (False, 2, 1)):
        (written,) = review("first", 3, 1, text="Words", polarity=polarity, is_verified=is_verified)
        Mention.objects.create(review=written, aspect=Aspect.QUALITY, sentiment=sentiment)
        Mention.objects.create(review=written, aspect=Aspect.PRICE, sentiment=2)
    found = figures()
    assert (found["sentiment"], found["quality_remarks"]) == (-0.5, -1)
