"""What pages say of a price whose shop does not deliver to the shopper."""

import pytest
from django.template.loader import render_to_string
from hypothesis import given
from hypothesis import strategies as st

from shops.delivery.coverage import Coverage, ShopZones
from shops.delivery.rules import delete_rule, save_rule
from shops.delivery.zones import Destination
from shops.models import DeliveryRule, Shop
from storefront.product.delivery import quote
from tests.queries import counted_queries
from tests.storefront.test_cards import card_texts
from tests.storefront.test_comparison import address, table

KETTLE = {"sku": 1, "title": "Kettle", "barcode": "4006381333931"}
SEARCH = "/search/?q=kettle"


@pytest.fixture
def abroad(operator, settings):
    """The cheaper of two shops delivers only to Australia. Gives its rule."""
    settings.COUNTRY = "US"
    operator.catalog("far", [KETTLE | {"price": 15}])
    operator.catalog("near", [KETTLE | {"price": 20}])
    shop = Shop.objects.get(slug="far")
    rule = DeliveryRule(shop=shop, name="Post", countries=["AU"], min_days=1, max_days=2)
    save_rule(rule)
    return rule


def test_a_card_says_so_and_loses_its_badge(abroad, client):
    (card,) = card_texts(client.get(SEARCH))
    assert card == "Kettle from $15.00 Far 2 shops This shop does not deliver to you Compare"
    client.cookies["deliver_to"] = "AU||"
    (card,) = card_texts(client.get(SEARCH))
    assert card == "Kettle 25% below other shops from $15.00 Far 2 shops Compare"


def test_rules_are_read_again_only_when_they_change(abroad, client):
    client.get(SEARCH)
    with counted_queries() as queries:
        assert "does not deliver" in client.get(SEARCH).text
    assert not any("deliveryrule" in each["sql"] for each in queries)
    delete_rule(abroad)
    assert "does not deliver" not in client.get(SEARCH).text


def test_a_shops_notice_names_the_place(abroad, rf):
    def notice(slug):
        context = {"shop": Shop.objects.get(slug=slug)}
        return render_to_string("storefront/product/not_delivering.html", context, rf.get("/"))

    assert "does not deliver to <bdi>United States</bdi>" in notice("far")
    assert not notice("near").strip()


def some(*values):
    return st.lists(st.sampled_from(values), unique=True)


@given(
    st.lists(st.tuples(st.booleans(), some("US", "AU"), some("Ely"), some("1*")), max_size=3),
    st.builds(Destination, *map(st.sampled_from, (["US"], ["", "Ely", "Rye"], ["", "12", "22"]))),
)
def test_cards_agree_with_the_product_page(zones, place):
    names = ("is_pickup", "countries", "towns", "postcodes")
    rules = [
        DeliveryRule(name="Post", min_days=1, max_days=1, **dict(zip(names, each, strict=True)))
        for each in zones
    ]
    shops = ShopZones([(1, "A", *each) for each in zones or [(None,) * 4]])
    assert Coverage(shops, place).reaches_named("A") is quote(rules, place, 1).may_deliver


def test_the_comparison_has_the_prices_that_reach_the_shopper(abroad, operator, client):
    operator.catalog("far", [{"sku": 2, "title": "Toaster", "price": 5}])
    operator.catalog("near", [{"sku": 3, "title": "Grill", "price": 18}])
    ids = (operator.product_ids("far") | operator.product_ids("near")).values()
    assert table(client.get(address(*ids)))["Price without delivery ≠"] == [
        "$20.00",
        "$5.00 No shop delivers it to you",
        "$18.00 Lowest",
    ]


def test_the_price_history_ends_at_a_price_that_reaches_the_shopper(abroad, operator, client):
    path = f"/products/{operator.product_ids('far')['1']}/"
    assert "$20.00, unchanged since" in client.get(path).text
    operator.catalog("near", [{"sku": 1, "stock": 0}])
    assert "Now $15.00, from a shop that does not deliver to you." in client.get(path).text


@pytest.mark.parametrize(
    ("offer", "note"),
    [
        ({}, "Down $10.00"),
        ({"condition": "used"}, "at $20.00 (New)"),
        ({"shop": "far"}, "at $20.00 "),
    ],
)
def test_the_wish_list_tells_of_a_fall_only_for_a_like_offer(abroad, operator, client, offer, note):
    operator.catalog("far", [{"sku": 1, "price": 30}])
    client.post("/shortlists/", {"save": operator.product_ids("near")["1"]})
    row = KETTLE | {"price": 10, "condition": offer.get("condition", "new")}
    operator.catalog(offer.get("shop", "third"), [row])
    assert note in card_texts(client.get("/wishlist/"))[0]
