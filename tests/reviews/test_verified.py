import pytest

from accounts.models import User
from orders.handling.credits import Credit, mark_refused, refund
from orders.handling.steps import Tracking, deliver, ship
from tests.ordering import SHOP, order
from tests.queries import counted_queries

WRITERS = ("bought", "other goods", "other shop", "waiting", "refused", "cancelled", "imported", "")


@pytest.fixture
def kettle(operator):
    """Each writer reviews the kettle and its shop, and signs the text with their name."""
    for shop in "ab":
        operator.catalog(shop, "sku,title,price,barcode\nk,Kettle,20,4006381333931\nm,Mug,5,\n")
    rows = [
        {"shop": "a", "sku": sku, "customer": name, "rating": 5, "text": f"By {name}."}
        for name in WRITERS
        for sku in ("k", "")
    ]
    operator.load("reviews", rows)
    event = {"customer": "imported", "shop": "a", "sku": "k", "event": "purchase", "order": "1"}
    operator.load("events", [{**event, "time": "2020-01-01"}])

    def sent(name, *offers):
        user = User.objects.filter(reference=name).first()
        part = order(dict.fromkeys(offers, 1), user=user).parts.get()
        if name == "cancelled":
            refund(part, SHOP, Credit({part.lines.get(sku="k").id: 1}), key="1")
        ship(part, SHOP, Tracking())
        return part

    deliver(sent("bought", "a/k"), SHOP)
    deliver(sent("a guest", "a/k"), SHOP)
    deliver(sent("other goods", "a/m"), SHOP)
    deliver(sent("other shop", "b/k"), SHOP)
    deliver(sent("cancelled", "a/k", "a/m"), SHOP)
    mark_refused(sent("refused", "a/k"), SHOP)
    sent("waiting", "a/k")
    return operator.product_ids("a")["k"]


def verified(client, address):
    reviews = client.get(address).json()["results"]
    assert len(reviews) == len(WRITERS)
    return {each["text"] for each in reviews if each["is_verified_purchase"]}


def test_only_a_delivery_of_that_listing_earns_the_mark(kettle, client, operator):
    assert verified(client, f"/api/v1/products/{kettle}/reviews/") == {"By bought."}
    assert client.get(f"/reviews/{kettle}/").text.count("Verified purchase<") == 1
    assert "Verified purchase" not in client.get(f"/products/{kettle}/").text  # the newest six
    operator.load("reviews", "shop,sku,customer,text\na,k,bought,Still good\n")
    assert client.get(f"/products/{kettle}/").text.count("Verified purchase<") == 1


def test_any_delivery_by_a_shop_earns_it_for_a_review_of_the_shop(kettle, client):
    assert verified(client, "/api/v1/shops/a/reviews/") == {
        *("By bought.", "By other goods.", "By cancelled.")
    }
    client.get("/shops/a/reviews/")
    with counted_queries() as queries:
        assert client.get("/shops/a/reviews/").text.count("Verified purchase<") == 3
    assert len(queries) <= 8
    assert client.get("/api/v1/shops/nobody/reviews/").status_code == 404
    assert client.get("/api/v1/shops/a/reviews/?limit=0").status_code == 400
