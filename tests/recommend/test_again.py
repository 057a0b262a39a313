import time

import numpy as np
import pytest

from recommend.again import buy_again
from recommend.lists import Lists
from recommend.steps import DAY, Act, History
from tests.steps import steps_of

PATH = "/api/v1/recommendations/buy-again/"
CATEGORIES = {"Fridge": "Appliances", "Coffee": "Drinks", "Tea": "Drinks", "Soap": "Bath"}


def bought(who, sku, *days_ago):
    row = {"customer": who, "shop": "a", "sku": sku, "event": "purchase"}
    return [{**row, "time": int(time.time() - days * DAY)} for days in days_ago]


def titles(client):
    return [each["title"] for each in client.get(PATH).json()["results"]]


@pytest.fixture
def store(operator):
    """Shoppers buy coffee each month, soap each half year, and a fridge once."""
    rows = [{"sku": k, "title": k, "price": 5, "category": v} for k, v in CATEGORIES.items()]
    operator.catalog("a", rows)
    habits = {"Coffee": (100, 70, 40, 10), "Soap": (560, 380, 200, 20), "Fridge": (300,)}
    events = [
        row for n in range(30) for sku, days in habits.items() for row in bought(n, sku, *days)
    ]
    operator.load("events", events)
    operator.train("recommend")
    return operator


@pytest.fixture
def shopper(store, sign_in):
    def shopper(*purchases):
        store.load("events", [row for each in purchases for row in bought("ann", *each)])
        sign_in(customer="ann")

    return shopper


def test_what_is_due_leads_and_a_fridge_comes_last(shopper, client):
    shopper(("Fridge", 60), ("Soap", 30), ("Coffee", 30))
    assert titles(client) == ["Coffee", "Soap", "Fridge"]
    assert client.get(PATH).json()["results"][0]["reason"]["text"] == "You bought this before"


def test_what_was_just_bought_waits(shopper, client):
    shopper(("Soap", 170), ("Coffee", 1))
    assert titles(client) == ["Soap", "Coffee"]


def test_a_product_with_no_past_goes_by_its_category(shopper, client):
    shopper(("Fridge", 30), ("Tea", 30))
    assert titles(client) == ["Tea", "Fridge"]


def test_the_shoppers_own_rhythm_overrules_the_stores(shopper, client):
    shopper(("Soap", 28, 21, 14, 7), ("Coffee", 7))
    assert titles(client) == ["Soap", "Coffee"]


def test_what_was_rated_low_or_cannot_be_bought_is_left_out(shopper, store, client):
    shopper(*((sku, 30) for sku in CATEGORIES))
    rated = [("Coffee", 2), ("Tea", 5)]
    store.load(
        "reviews", [{"customer": "ann", "shop": "a", "sku": s, "rating": r} for s, r in rated]
    )
    store.catalog("a", "sku,stock\nSoap,0\n")
    assert titles(client) == ["Tea", "Fridge"]


@pytest.mark.parametrize(
    ("acts", "is_listed"),
    [
        ((Act.PURCHASE, Act.RETURN), False),
        ((Act.PURCHASE, Act.RETURN, Act.PURCHASE), True),
        ((Act.PURCHASE, Act.DISMISS), False),
        ((Act.VIEW, Act.CART), False),
    ],
)
def test_only_a_purchase_that_was_kept_counts(store, acts, is_listed):
    tea = store.product_ids("a")["Tea"]
    steps = np.concatenate([steps_of([tea], act, DAY * day) for day, act in enumerate(acts)])
    assert buy_again(Lists(History.of(steps)), limit=5).total == is_listed


def test_a_stranger_has_nothing_and_is_asked_to_sign_in(store, client):
    assert titles(client) == []
    assert "Sign in to see what you bought" in client.get("/buy-again/").text
