"""What goes with a product or a cart, on pages and in the API."""

import re

import pytest

from catalog.models import Offer
from shops.models import Shop
from tests.carts import add, held, press, words
from tests.ordering import offer
from tests.queries import counted_queries
from tests.storefront.shortlist_buttons import plain

EAN = "4006381333931"
CATALOG = {
    "a": [
        ("tent", "Alpine dome tent green", "Tents", 90),
        ("twin", "Alpine dome tent blue", "Tents", 95),
        ("pegs", "Steel pegs", "Pegs", 6),
        ("mat", "Foam sleeping mat", "Mats", 15),
        ("stove", "Gas stove", "Stoves", 24),
    ],
    "b": [
        ("stove", "Gas stove", "Stoves", 20),
        ("lamp", "Storm lantern", "Lamps", 12),
        ("torch", "Pocket torch", "Lamps", 12),
        ("novel", "Desert novel", "Books", 12),
        ("sequel", "Desert chronicle", "Books", 12),
        ("flask", "Vacuum flask", "Flasks", 12),
        ("canopy", "Beach canopy", "Tents", 50),
    ],
}


class Store:
    def __init__(self, operator, client):
        self.operator, self.client, self.events = operator, client, []
        for shop, rows in CATALOG.items():
            columns = ("sku", "title", "category", "price")
            barcodes = ({"barcode": EAN * (row[0] == "stove")} for row in rows)
            named = (dict(zip(columns, row, strict=True)) for row in rows)
            operator.catalog(shop, [a | b for a, b in zip(named, barcodes, strict=True)])
        self.ids = operator.product_ids("a") | operator.product_ids("b")
        self.skus = {id_: sku for sku, id_ in self.ids.items()}

    def bought(self, customers, *orders, event="purchase"):
        """Each order is "shop/sku" names with spaces between."""
        for customer in customers:
            for names in orders:
                number = len(self.events)
                for shop, sku in (name.split("/") for name in names.split()):
                    self.events.append(
                        {"customer": customer, "shop": shop, "sku": sku, "event": event}
                        | {"time": 1_700_000_000 + 3600 * number, "order": f"o{number}"}
                    )
        return self

    def train(self):
        self.operator.load("events", self.events)
        for model in ("search", "recommend"):
            assert self.operator.train(model).status == "promoted"

    def listed(self, name, sku="tent"):
        return self._by_sku(f"/api/v1/products/{self.ids[sku]}/{name}/")

    def suggested(self):
        return self._by_sku("/api/v1/cart/suggestions/")

    def page(self, sku="tent"):
        return self.client.get(f"/products/{self.ids[sku]}/")

    def section(self, page, name):
        found = re.search(rf'<section [^>]*id="{name}".*?</section>', page.text, re.S)
        links = re.findall(r'<a href="/products/(\d+)/[^>]* dir="auto"', found[0] if found else "")
        return [self.skus[int(id_)] for id_ in links]

    def _by_sku(self, address):
        results = self.client.get(address).json()["results"]
        return {self.skus.get(each["id"], each["title"]): each for each in results}


@pytest.fixture
def store(operator, client, settings):
    settings.COUNTRY = "US"
    return Store(operator, client)


def rule(shop, **terms):
    usual = {"name": "Post", "min_days": 2, "max_days": 4, "countries": ["US"], "per_order": 500}
    Shop.objects.get(slug=shop).delivery_rules.create(**usual | terms)


def test_a_products_lists_say_only_what_several_shoppers_did(store):
    store.bought("pqr", "a/tent a/pegs").bought("st", "a/tent b/lamp", "b/novel")
    store.bought("u", *["a/tent b/flask"] * 5).bought("pqr", "a/mat", event="view").train()

    together, liked = store.listed("bought-together"), store.listed("also-liked")
    assert list(together) == ["pegs", "lamp"]
    assert set(liked) == {"pegs", "lamp", "novel"}
    assert together["lamp"]["reason"]["code"] == "bought_together"
    assert liked["novel"]["reason"] == {
        "code": "also_liked",
        "text": "Liked by the same shoppers",
        "product_id": store.ids["tent"],
    }
    assert store.listed("bought-together", "flask") == store.listed("also-liked", "flask") == {}
    assert "bought together" not in store.page("flask").text

    page = store.page()
    assert store.section(page, "bought-together") == ["pegs", "lamp"]
    assert store.section(page, "also-liked") == ["novel"]
    similar = store.section(page, "similar")
    assert "twin" in similar
    assert not {"pegs", "lamp", "novel"} & set(similar)

    store.operator.catalog("a", [{"sku": "pegs", "stock": 0}])
    assert list(store.listed("bought-together")) == ["lamp"]


def test_a_poorly_rated_product_is_not_called_liked(store):
    reviews = [{"shop": "b", "sku": "novel", "rating": 1, "customer": each} for each in "xyz"]
    store.operator.load("reviews", reviews)
    store.bought("pq", "a/tent", "b/novel", "b/flask").train()
    assert list(store.listed("also-liked")) == ["flask"]


def test_one_press_adds_the_set_and_keeps_to_one_shop_where_it_can(store, client):
    store.bought("pqr", "a/tent b/stove").bought("pq", "a/tent b/lamp").train()
    page = store.page()
    assert "Gas stove $24.00 Storm lantern $12.00 Total before delivery $126.00" in words(page)
    press(client, page, "Add 3 items to cart")
    assert held(client) == {"a/tent": 1, "a/stove": 1, "b/lamp": 1}

    store.operator.catalog("b", [{"sku": "lamp", "stock": 0}])
    assert "Only some of these could be added" in words(press(client, page, "Add 3 items to cart"))
    assert held(client) == {"a/tent": 2, "a/stove": 2}


def test_a_product_with_variants_is_chosen_on_its_page_and_never_added_blindly(store, client):
    store.bought("pq", "a/tent a/mat").train()
    thick = offer("a/mat")
    Offer.objects.filter(id=thick.id).update(options={"Size": "Thin"})
    thick.id, thick.sku, thick.options = None, "thick", {"Size": "Thick"}
    Offer.objects.bulk_create([thick])
    page = store.page()
    assert ("Choose an offer" in words(page), "items to cart" in words(page)) == (True, False)
    add(client, "a/tent")
    assert store.suggested()["mat"]["offer"] is None


def test_the_carts_suggestions_follow_it_and_do_not_replace_what_it_holds(store, client):
    store.bought("pq", "a/tent b/lamp", "b/novel b/sequel").bought("rs", "a/twin").train()
    assert store.suggested() == {}
    add(client, "a/tent")
    first = store.suggested()
    assert next(iter(first)) == "lamp"
    assert first["lamp"]["reason"]["text"] == "Bought together with Alpine dome tent green"
    assert not {"tent", "twin"} & set(first)

    page = client.get("/cart/")
    assert store.section(page, "cart-suggestions") == list(first)[:6]
    page = press(client, page, "Add to cart")
    assert held(client) == {"a/tent": 1, "b/lamp": 1}
    assert "lamp" not in store.section(page, "cart-suggestions")

    client.delete("/api/v1/cart/")
    add(client, "b/novel")
    assert next(iter(store.suggested())) == "sequel"


def test_without_a_model_the_carts_own_shop_comes_first_with_its_own_offer(store, client):
    add(client, "a/tent")
    found = store.suggested()
    assert set(list(found)[:3]) == {"pegs", "mat", "stove"}
    for card in found.values():
        assert (card["reason"]["code"] == "shop_in_cart") == (card["shop"] == "a")
    stove = found["stove"]
    assert (stove["price"], stove["offer"]) == ("24.00", offer("a/stove").id)

    page = client.get("/cart/")
    assert "$24.00" in words(page)
    press(client, page, "Add to cart", at=list(found).index("stove"))
    assert held(client) == {"a/tent": 1, "a/stove": 1}


def test_a_shop_in_the_cart_is_not_favoured_at_a_far_higher_price(store, client):
    store.operator.catalog("a", [{"sku": "stove", "price": 35}])
    add(client, "a/tent")
    stove = store.suggested()["stove"]
    assert (stove["price"], stove["shop"]) == ("20.00", "b")
    assert stove["reason"]["code"] != "shop_in_cart"


def test_what_just_reaches_free_delivery_comes_first_and_says_so(store, client):
    rule("a", free_from=10_400)
    add(client, "a/tent")
    found = store.suggested()
    assert next(iter(found)) == "mat"
    savings = [found[sku]["delivery_saving"] for sku in ("mat", "pegs", "lamp")]
    assert savings == ["makes_free", "no_extra_charge", None]
    page = client.get("/cart/")
    assert "$15.00 Makes this shop's delivery free" in words(page)
    assert "Delivery Free" in words(press(client, page, "Add to cart"))


def test_nothing_is_promised_or_offered_that_delivery_would_not_bear_out(store, client):
    rule("a", per_item=100, takes_bulky=False)
    client.get("/cart/")
    Offer.objects.filter(sku="mat").update(is_bulky=True)
    add(client, "a/tent")
    found = store.suggested()
    assert (found["pegs"]["delivery_saving"], "mat" in found) == (None, False)


def test_categories_that_share_baskets_lead_to_products_that_never_did(store, client):
    store.bought("p", "a/twin b/lamp").bought("q", "b/canopy b/lamp").train()
    add(client, "a/tent")
    found = store.suggested()
    assert found["torch"]["reason"]["code"] == "paired_category"
    assert list(found).index("torch") < list(found).index("flask")
    assert all(each["reason"]["code"] != "bought_together" for each in found.values())


def test_taste_and_not_interested_change_the_suggestions(store, client):
    store.bought("pqr", "b/novel", "b/sequel").bought("stu", "b/lamp", "b/torch").train()
    add(client, "a/tent")
    for viewed, wanted, other in (("novel", "sequel", "torch"), ("lamp", "torch", "sequel")):
        client.cookies = type(client.cookies)({"cart": client.cookies["cart"].value})
        store.page(viewed)
        order = list(store.suggested())
        assert order.index(wanted) < order.index(other)
    client.post("/personalisation/hide/", {"product": store.ids["torch"]})
    assert "torch" not in store.suggested()


def test_full_pages_keep_to_eight_queries_and_shops_words_stay_text(store, client, sign_in):
    store.operator.catalog("b", [{"sku": "lamp", "title": "<x> lantern"}])
    store.bought("pq", "a/tent a/pegs b/lamp", "b/novel").train()
    sign_in()
    add(client, "a/tent")
    for address in ("/cart/", f"/products/{store.ids['tent']}/"):
        client.get(address)
        with counted_queries() as queries:
            page = client.get(address)
        assert len(queries) <= 8
        assert ("<x>" in page.text, "<x> lantern" in plain(page.text)) == (False, True)


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("products/999999/also-liked/", 404),
        (f"products/{10**30}/bought-together/", 404),
        ("cart/suggestions/?limit=0", 400),
        ("cart/suggestions/?country=nowhere", 400),
    ],
)
def test_bad_requests_are_refused(fresh_process, client, address, status):
    assert client.get(f"/api/v1/{address}").status_code == status


def test_a_new_upload_is_suggested_unless_it_would_replace_what_the_cart_holds(store, client):
    store.bought("pq", "b/novel").train()
    rows = [("red", "Alpine dome tent red", "Tents"), ("mallet", "Rubber mallet", "Tools")]
    uploads = [{"sku": s, "title": t, "category": c, "price": 9} for s, t, c in rows]
    store.operator.catalog("a", uploads)
    add(client, "a/tent")
    found = store.suggested()
    assert ("Rubber mallet" in found, "Alpine dome tent red" in found) == (True, False)
