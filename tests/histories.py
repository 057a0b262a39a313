"""What the store knows of a shopper, live and in training, in words that tests can compare."""

from activity.browsing import event_buffer
from catalog.models import Product
from orders.models import Order
from recommend.loading import load_behaviour
from recommend.steps import Act
from tests.ordering import offer
from tests.storefront.checking_out import TYPED, fill_cart

JSON = "application/json"


def product(name):
    return offer(name).listing.product_id


def view(client, *names, **headers):
    for name in names:
        assert client.get(f"/products/{product(name)}/", headers=headers).status_code == 200


def hide(client, name, **fields):
    return client.post("/personalisation/hide/", {"product": product(name), **fields}, follow=True)


def buy(client, *names):
    fill_cart(client, dict.fromkeys(names, 1))
    address = {name: value for name, value in TYPED.items() if name != "email"}
    quote = client.post("/api/v1/checkout/quote/", {"address": address}, JSON).json()
    body = {"email": TYPED["email"], "address": address, "method": "cash"}
    key = {"Idempotency-Key": f"{Order.objects.count():032}"}
    body["fingerprint"] = quote["fingerprint"]
    answer = client.post("/api/v1/checkout/", body, JSON, headers=key)
    return Order.objects.get(number=answer.json()["number"])


def live(client, path="/api/v1/history/"):
    """Oldest first."""
    results = client.get(path, {"limit": 200}).json()["results"]
    return [f"{each['act']} {each['title']}" for each in results[::-1]]


def hidden(client):
    return live(client, "/api/v1/hidden/")


def worded(steps):
    titles = dict(Product.objects.values_list("id", "title"))
    return [
        f"{Act(act).name.lower()} {titles[id_]}" for act, id_ in steps[["act", "item"]].tolist()
    ]


def learned():
    event_buffer.write()
    return worded(load_behaviour().steps)
