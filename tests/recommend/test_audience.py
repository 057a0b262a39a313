import random

import numpy as np
import pytest

from catalog.models import Listing
from recommend.audience.blurring import blurred, keys_of, rounded
from recommend.audience.interests import Interests
from recommend.steps import DAY, Act
from runs.versions import live_versions, open_version
from shops.models import Shop
from shops.tokens import create_token
from tests.recommend.kinds import KINDS, products
from tests.steps import steps_of

SHOPS = "abcd"
FANS = {"kettle": 120, "tent": 80, "polish": 41, "battery": 4}


def purchase(customer, kind, number):
    shop, sku = SHOPS[number % len(SHOPS)], f"{kind}{number}"
    return {"customer": customer, "shop": shop, "sku": sku, "event": "purchase", "time": 17 * 10**8}


def train(operator):
    operator.train("search")
    assert operator.train("recommend").status == "promoted"


@pytest.fixture
def store(operator):
    """Four shops sell every kind. Each shopper buys three products of one, and none the twelfth."""
    for at, shop in enumerate(SHOPS):
        operator.catalog(shop, products()[at :: len(SHOPS)])
    chance = random.Random(0)
    events = [
        purchase(f"{kind}-fan{fan}", kind, number)
        for kind, fans in FANS.items()
        for fan in range(fans)
        for number in chance.sample(range(11), 3)
    ]
    chance.shuffle(events)
    operator.load("events", events)
    train(operator)


@pytest.fixture
def as_seller(client, sign_in):
    """The audience of an SKU, as the API gives it to the shop."""

    def audience(slug, sku):
        token = create_token(Shop.objects.get(slug=slug), sign_in(owns=slug), "test")
        headers = {"Authorization": f"Bearer {token}"}
        found = client.get("/api/v1/seller/audience/", {"sku": sku}, headers=headers).json()
        return found["results"][0]["audience"] if found["count"] else None

    return audience


def listing(sku):
    return Listing.objects.get(offers__sku=sku)


def operators(client, sku):
    return client.get(f"/api/v1/operator/products/{listing(sku).product_id}/audience/").json()


def test_segments_are_named_for_what_their_shoppers_favour(store, client, sign_in):
    sign_in(admin=True)
    found = client.get("/api/v1/operator/segments/").json()["results"]
    assert [each["name"] for each in found] == [KINDS["kettle"], KINDS["tent"], KINDS["polish"]]
    assert sum(each["shoppers"] for each in found) == sum(FANS.values())
    tents = found[1]
    assert tents["share"] == pytest.approx(80 / 245, abs=0.02)
    assert (tents["purchases_per_shopper"], tents["recent_share"]) == (3, 1)
    assert len(tents["top_products"]) == 5
    assert all("Tents" in each["title"] for each in tents["top_products"])
    page = client.get("/dashboard/segments/", {"q": "larch tent"}).text
    assert tents["top_products"][0]["title"] in page
    assert f"/dashboard/segments/products/{listing('tent11').product_id}/" in page
    assert client.get("/dashboard/segments/", {"q": "\0" + "²" * 9000}).status_code == 200


def test_a_product_with_no_history_has_the_audience_of_its_kind(store, operator, client, sign_in):
    operator.catalog("a", "sku,title,price\nnew,Zephyr camping tent,9\nodd,Oak bookcase,9\n")
    sign_in(admin=True)
    for sku in ("tent11", "new"):
        found = operators(client, sku)
        assert found["already_interested"] == 0
        assert found["audience"]["shoppers"] == pytest.approx(80, abs=12)
        assert found["audience"]["segments"][0]["name"] == "Camping Tents"
    assert operators(client, "odd")["audience"]["unknown"] == "too_few_shoppers"
    assert "Camping Tents" in client.get(f"/dashboard/segments/products/{found['id']}/").text
    assert client.get(f"/api/v1/operator/products/{10**30}/audience/").status_code == 404


def test_only_the_operator_reads_segments(store, client, sign_in):
    sign_in(owns="a")
    for path in ("segments/", f"products/{listing('tent0').product_id}/audience/"):
        assert client.get(f"/api/v1/operator/{path}").status_code == 403


def test_a_seller_sees_rounded_totals_of_their_own_listings(store, as_seller, client):
    assert as_seller("a", "tent1") is None
    found = as_seller("a", "tent0")
    assert found["shoppers"] == pytest.approx(80, abs=40)
    assert found["segments"][0]["name"] == "Camping Tents"
    assert {each["shoppers"] % 10 for each in (found, *found["segments"])} == {0}
    address = f"/seller/a/audience/{listing('tent0').id}/"
    assert f"about {found['shoppers']}" in client.get(address).text
    assert address in client.get(f"/seller/a/products/{listing('tent0').id}/").text
    listed = client.get("/seller/a/audience/", {"q": "tent0"}).text
    assert address in listed
    assert "Kettles" not in listed


def test_a_sellers_figure_does_not_follow_one_products_sales(store, as_seller, client, sign_in):
    assert as_seller("d", "tent11") == as_seller("d", "tent3")
    sign_in(admin=True)
    unsold, sold = (operators(client, sku)["already_interested"] for sku in ("tent11", "tent3"))
    assert unsold == 0 < 10 < sold


def test_a_few_shoppers_are_not_shown_to_a_seller(store, operator, as_seller):
    operator.catalog("a", "sku,title,price\nnew,Rechargeable batteries,9\n")
    assert as_seller("a", "new") == {
        "shoppers": None,
        "segments": [],
        "unknown": "too_few_shoppers",
    }


def test_a_total_that_is_one_rivals_is_withheld(store, operator, as_seller):
    rugs = products({"rug": "Wool Rugs"})
    operator.catalog("b", rugs)
    operator.load("events", [purchase(f"r{n}", "rug", n % 12) | {"shop": "b"} for n in range(60)])
    train(operator)
    operator.catalog("a", "sku,title,price\nprobe,Wool rugs,9\n")
    assert as_seller("a", "probe")["unknown"] == "too_few_shops"
    assert as_seller("b", "rug0")["shoppers"] >= 30


def test_a_shop_that_is_not_approved_gets_no_figures(store, client, sign_in):
    Shop.objects.filter(slug="a").update(status="pending")
    sign_in(owns="a")
    page = client.get("/seller/a/audience/").text
    assert "only to approved shops" in page
    assert "Camping Tents</bdi> <span" not in page


def test_training_again_gives_no_fresh_noise_to_average(store, operator):
    def stored():
        return open_version(live_versions.get()["recommend"]).arrays["audience_blurred"].tolist()

    before = stored()
    train(operator)
    assert stored() == before


def test_nothing_is_stored_by_shopper(store, operator):
    def sizes():
        fitted = open_version(live_versions.get()["recommend"])
        own = [array for name, array in fitted.arrays.items() if name.startswith("audience_")]
        return [each.shape for each in own], len(str(fitted.facts["segments"]))

    shapes, text = sizes()
    more = [purchase(f"late{n}", "kettle", (n + k) % 11) for n in range(300) for k in range(3)]
    operator.load("events", more)
    train(operator)
    assert sizes()[0] == shapes != []
    assert sizes()[1] < text + 100


def test_one_shopper_more_cannot_be_told_from_the_change_in_a_count():
    keys = keys_of(np.arange(51 * 2000), secret=7).reshape(2000, 51)
    without, within = (
        blurred(np.full((2000, 1), count), keys[:, :count].sum(axis=1, keepdims=True))[:, 0]
        for count in (50, 51)
    )
    assert without.mean() == pytest.approx(50, abs=0.3)
    assert 0.3 < np.mean(within < without) < 0.5


def test_small_counts_are_pooled_or_left_out():
    counts = np.array([[9, 9, 9, 9, 9, 9], [9, 0, 0, 0, 0, 0]])
    shown = blurred(counts, keys_of(np.arange(12), secret=7).reshape(2, 6))
    assert not shown[:, :-1].any()
    assert shown[0, -1] > 30
    assert shown[1, -1] == 0
    assert list(map(rounded, (9.9, 14, 96, 1249, 35_700))) == [0, 10, 100, 1200, 36_000]


def test_what_a_shopper_turned_against_or_did_long_ago_is_no_interest():
    now = 1000 * DAY
    low = steps_of([3], Act.REVIEW, now)
    low["stars"] = 1
    steps = [
        steps_of([5], Act.PURCHASE, 0),
        steps_of([1, 2, 3, 4], Act.PURCHASE, now),
        steps_of([1], Act.RETURN, now),
        steps_of([2], Act.DISMISS, now),
        steps_of([6], Act.SEARCH, now),
        low,
    ]
    assert Interests.of(np.concatenate(steps), 7).strengths.indices.tolist() == [4]


def test_categories_stand_in_where_titles_say_nothing(operator, client, sign_in):
    rows = [{"sku": n, "title": 5000 + n, "price": 5, "category": "AB"[n % 2]} for n in range(6)]
    operator.catalog("a", rows)
    operator.load("events", [purchase(f"c{n}", "", 0) | {"sku": n % 6} for n in range(40)])
    train(operator)
    sign_in(admin=True)
    found = client.get("/api/v1/operator/segments/").json()["results"]
    assert {each["name"]: each["shoppers"] for each in found} == {"A": 20, "B": 20}


@pytest.mark.parametrize(("shoppers", "segments"), [(0, 0), (3, 0), (30, 1)])
def test_few_or_identical_shoppers_fail_nothing(operator, client, sign_in, shoppers, segments):
    operator.catalog("a", products())
    if shoppers:
        operator.load("events", [purchase(f"c{n}", "tent", 0) for n in range(shoppers)])
    train(operator)
    sign_in(admin=True, owns="a")
    assert client.get("/api/v1/operator/segments/").json()["count"] == segments
    assert ("no segments yet" in client.get("/dashboard/segments/").text) == (not segments)
    assert ("too few shoppers for" in client.get("/seller/a/audience/").text) == (not segments)
