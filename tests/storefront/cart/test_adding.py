import re

import pytest
from django.test import Client

from activity.browsing import event_buffer
from activity.models import Event
from catalog.models import Listing, Offer, Product
from tests.carts import add, header_count, held, press, words
from tests.ordering import offer, order
from tests.queries import counted_queries

pytestmark = pytest.mark.usefixtures("shops")


def page_of(name):
    return f"/products/{offer(name).listing.product_id}/"


def addable(page):
    ids = re.findall(r'class="add-to-cart".*?name="offer" value="(\d+)"', page.text)
    return [
        f"{each.shop.slug}/{each.sku}" for each in map(Offer.objects.in_bulk().get, map(int, ids))
    ]


def test_the_product_page_adds_the_best_offer_or_any_other_with_a_quantity():
    client = Client(enforce_csrf_checks=True)
    page = client.get(page_of("a/kettle"))
    assert addable(page) == ["a/kettle", "a/kettle", "b/kettle"]
    assert "Added to your cart." in words(press(client, page, "Add to cart", quantity=2))
    press(client, page, "Add to cart", at=2)
    press(client, page, "Add to cart", at=1)
    assert held(client) == {"a/kettle": 3, "b/kettle": 1}
    assert header_count(client.get("/")) == 4
    assert add(client, "a/mug").status_code == 403  # with no token


def test_an_offer_that_cannot_be_had_has_no_button(client, rule):
    rule("b", countries=["FR"])
    assert addable(client.get(page_of("a/kettle"))) == ["a/kettle", "a/kettle"]
    order({"a/kettle": 3})
    assert addable(client.get(page_of("a/kettle"))) == []


def test_more_than_is_available_adds_what_there_is_and_says_so(client):
    order({"a/kettle": 1})
    page = add(client, "a/kettle", 5, follow=True)
    assert "Only 2 are available, and they are in your cart." in words(page)
    add(client, "a/mug", 999)
    assert "999 of this item, which is the most" in words(add(client, "a/mug", follow=True))
    assert held(client) == {"a/kettle": 2, "a/mug": 999}


def test_a_refusal_leads_back_to_the_page(client):
    page = client.get(page_of("a/kettle"))
    order({"a/kettle": 3})
    answer = press(client, page, "Add to cart")
    assert answer.redirect_chain == [(page_of("a/kettle"), 303)]
    assert "This offer is sold out." in words(answer)
    assert client.post("/cart/add/", {"next": "//elsewhere.test/"}).url == "/cart/"


def test_a_hidden_offer_is_refused_like_one_that_never_was(client):
    Offer.objects.filter(sku="mug").update(price=None)
    answers = [
        client.post("/cart/add/", {"offer": id_}, HTTP_ACCEPT="application/json").json()
        for id_ in (offer("a/mug").id, 10**6)
    ]
    assert answers[0] == answers[1]
    assert (answers[0]["done"], answers[0]["message"]) == (
        False,
        "This offer is no longer on sale.",
    )


@pytest.mark.parametrize("bad", ["", "x", "-1", "1.5", "\0", "²", "9" * 18, "9" * 5000])
def test_bad_numbers_change_nothing(client, bad):
    add(client, "a/mug")
    mug = offer("a/mug").id
    for path, fields in [
        ("add", {"offer": mug, "quantity": bad}),
        ("add", {"offer": bad}),
        ("change", {"offer": mug, "quantity": bad}),
        ("change", {"offer": bad, "quantity": 2}),
        ("delivery", {"shop": bad, "rule": bad}),
    ]:
        assert 'class="alert warning"' in client.post(f"/cart/{path}/", fields, follow=True).text
    client.post("/cart/remove/", {"offers": bad})
    assert client.get("/cart/", {"removed": bad, "quantity": bad}).status_code == 200
    assert held(client) == {"a/mug": 1}


def test_a_quantity_may_be_in_arabic_digits(client):
    add(client, "a/mug", "١٢")
    assert held(client) == {"a/mug": 12}


def test_a_guest_adds_with_one_read_and_no_write(client):
    fields = {"offer": offer("a/mug").id}
    client.get("/")
    with counted_queries() as queries:
        answer = client.post("/cart/add/", fields, HTTP_ACCEPT="application/json").json()
    assert [each["sql"].split()[0] for each in queries] == ["SELECT"]
    assert answer["done"]
    assert "<b>1</b>" in answer["link"]


def test_the_recommender_hears_of_it_after_the_request(client, sign_in):
    add(client, "a/mug")
    client.cookies.clear()  # as a crawler would
    client.get(page_of("a/mug"))
    client.get(page_of("b/rug"))
    add(client, "b/rug")
    user = sign_in()
    add(client, "a/kettle", 3)
    add(client, "a/kettle")  # adds none
    assert not Event.objects.exists()
    event_buffer.write()
    (visitor,) = set(Event.objects.filter(kind=Event.Kind.VIEW).values_list("visitor", flat=True))
    events = Event.objects.filter(kind=Event.Kind.CART).order_by("id")
    assert list(events.values_list("user", "visitor", "listing")) == [
        (None, visitor, offer("b/rug").listing_id),
        (user.id, None, offer("a/kettle").listing_id),
    ]


@pytest.mark.parametrize("path", ["/wishlist/", "/compare/"])
def test_saved_lists_add_a_product_only_if_nothing_is_left_to_choose(client, operator, path):
    sizes = "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price,"
    sizes += "Variant Inventory Tracker,Variant Inventory Qty\n"
    operator.catalog("c", sizes + "tee,Tee,Size,S,s,9,shopify,4\ntee,,,M,m,9,shopify,0\n")
    for name in ("a/kettle", "a/mug", "c/s"):
        for action in ("save", "pick"):
            client.post("/shortlists/", {action: offer(name).listing.product_id})
    page = client.get(path, follow=True)
    assert (addable(page), words(page).count("Choose an offer")) == (["a/mug"], 2)
    press(client, page, "Add to cart")
    assert held(client) == {"a/mug": 1}


@pytest.mark.parametrize("path", ["/wishlist/", "/compare/?ids={}", "/cart/"])
def test_pages_with_the_buttons_keep_to_eight_queries(client, sign_in, path):
    sign_in()
    ids = [offer(name).listing.product_id for name in ("a/kettle", "a/mug", "b/rug")]
    for id_ in ids:
        client.get(f"/products/{id_}/")
        client.post("/shortlists/", {"save": id_})
    Listing.objects.filter(product=ids[-1]).update(takedown="Not allowed")
    Product.objects.filter(id=ids[-1]).update(price=None)
    path = path.format(",".join(map(str, ids)))
    client.get(path)
    with counted_queries() as queries:
        assert "Kettle" in client.get(path).text
    assert len(queries) <= 8
