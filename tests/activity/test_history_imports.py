from datetime import date

import pytest
from django.core.management.base import CommandError

from accounts.models import User
from activity.models import Event, Sale
from catalog.models import PriceChange


@pytest.fixture(autouse=True)
def _catalog(operator):
    operator.catalog("corner-shop", "sku,title,price\n1,Mug,5\n2,Cup,6\n")


EVENTS = """customer,shop,sku,time,event,order
ann,corner-shop,2,2024-01-01,view,
ann,Corner Shop,1,2024-01-01,Purchase,A1
bob,corner-shop,9,2024-01-01,view,
bob,nowhere,1,2024-01-01,view,
bob,corner-shop,1,2024-01-01,wink,
"""


def test_events_keep_their_order_and_bad_rows_are_named(operator):
    report = operator.load("events", EVENTS)
    assert [each["column"] for each in report["problems"]] == ["sku", "shop", "event"]
    events = Event.objects.order_by("time", "id").values_list("listing__title", "kind", "order")
    assert list(events) == [("Cup", Event.Kind.VIEW, ""), ("Mug", Event.Kind.PURCHASE, "A1")]


def test_the_same_events_twice_are_stored_once(operator):
    operator.load("events", EVENTS)
    report = operator.load("events", EVENTS)
    assert (report["imported"], report["already_stored"], Event.objects.count()) == (0, 2, 2)


def test_signing_up_does_not_inherit_an_imported_history(operator, client):
    operator.load("events", EVENTS.replace("ann", "ann@example.com"))
    client.post("/accounts/signup/", {"email": "ann@example.com", "password1": "a long phrase"})
    assert not User.objects.get(email="ann@example.com").event_set.exists()


def test_a_missing_column_is_named(operator):
    with pytest.raises(CommandError, match="lacks: time, event"):
        operator.load("events", "customer,shop,sku\nann,corner-shop,1\n")


SALES = """shop,sku,date,units,price,cost,promo,rival_price,Temperature,till
corner-shop,1,2024-01-01,2,4.00,1.5,yes,4.20,-3.5,front
corner-shop,1,2024-01-01,3,4.00,1.5,yes,4.20,-3.5,7
corner-shop,1,2024-01-02,0,4.00,,0,,,front
corner-shop,1,2024-01-03,1,4.50,,,,2,back
"""


def test_till_rows_add_up_and_numeric_columns_become_drivers(operator):
    assert operator.load("sales", SALES)["imported"] == 4
    fields = ("units", "price", "cost", "promo", "rival_price", "drivers")
    assert list(Sale.objects.order_by("date").values_list(*fields)) == [
        (5, 400, 150, 1, 420, {"temperature": -3.5}),
        (0, 400, None, 0, None, {}),
        (1, 450, None, 0, None, {"temperature": 2}),
    ]


def test_sales_are_never_doubled_and_a_correction_replaces_its_date(operator):
    operator.load("sales", SALES)
    assert operator.load("sales", SALES)["already_stored"] == 4
    operator.load("sales", "shop,sku,date,units,price\ncorner-shop,1,2024-01-01,9,3.90\n")
    stored = Sale.objects.order_by("date").values_list("units", "price")
    assert list(stored) == [(9, 390), (0, 400), (1, 450)]


def test_sales_extend_the_price_history_backwards(operator):
    operator.load("sales", SALES)
    history = PriceChange.objects.filter(offer__sku="1").order_by("time")
    assert [each.price for each in history] == [400, 450, 500]
    assert history[1].time.date() == date(2024, 1, 3)
