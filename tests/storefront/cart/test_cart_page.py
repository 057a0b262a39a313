import pytest

from catalog.cards import refresh_cards
from catalog.models import Offer
from shops.models import Shop
from tests.carts import add, header_count, held, press, words
from tests.ordering import offer, order
from tests.queries import counted_queries

pytestmark = pytest.mark.usefixtures("shops")
CHECKOUT, CHEAPEST = 'href="/checkout/"', 'href="/cart/cheapest/"'


def shown(client):
    return words(client.get("/cart/"))


def deliver_to(client, country="US", **place):
    client.post("/deliver-to/", {"country": country, **place})


def test_an_empty_cart_leads_on_to_products(client):
    client.get(f"/products/{offer('b/rug').listing.product_id}/")
    page = client.get("/cart/")
    assert "Your cart is empty" in words(page)
    assert "Recently viewed Rug" in words(page)
    assert CHECKOUT not in page.text


def test_each_shop_has_its_own_items_delivery_and_total(client, rule):
    rule("a", per_order=300, per_item=50)
    for name, count in (("a/kettle", 2), ("b/rug", 1), ("a/mug", 1)):
        add(client, name, count)
    page = client.get("/cart/")
    first, second = words(page).split("Total for this shop")[:2]
    assert "Kettle 3 left in stock $40.00 $20.00 each" in first
    assert "Mug $5.00" in first
    assert "Post 2–4 working days $4.50" in first
    assert second.startswith(" $49.50 B Rug $40.00")
    assert "This shop states no delivery charge, so none is added." in second
    assert "4 items $85.00 Delivery $4.50" in words(page)
    assert "Total $89.50 Prices include tax." in words(page)
    assert CHECKOUT in page.text
    assert "no-store" in page["Cache-Control"]
    assert "7.77" not in page.text


def test_the_cheapest_way_is_offered_only_if_another_shop_sells_something(client):
    add(client, "a/mug")
    assert CHEAPEST not in client.get("/cart/").text
    add(client, "b/kettle")
    assert CHEAPEST in client.get("/cart/").text


@pytest.mark.parametrize("is_member", [False, True])
def test_quantities_change_and_a_removal_can_be_undone(client, sign_in, is_member):
    if is_member:
        sign_in()
    page = press(client, add(client, "a/kettle", follow=True), "One more")
    assert header_count(page) == 2
    page = press(client, page, "Update", quantity=9)
    assert "Only 3 are available" in words(page)
    page = press(client, page, "One fewer")
    emptied = press(client, page, "Remove")
    assert held(client) == {}
    assert "This item is no longer in your cart." in words(press(client, page, "One more"))
    assert "Removed" not in words(press(client, emptied, "Undo"))
    assert held(client) == {"a/kettle": 2}


def test_a_pick_up_can_be_chosen_until_the_shop_withdraws_it(client, rule):
    post, collect = rule("a", per_order=300), rule("a", name="Collect", is_pickup=True, note="Mill")
    page = add(client, "a/mug", follow=True)
    assert "Total $8.00" in words(page)
    assert "Total $5.00" in words(press(client, page, "Use this choice", rule=collect.id))
    refused = press(client, page, "Use this choice", rule=rule("b").id)
    assert "This delivery is not available" in words(refused)
    assert f'value="{collect.id}" checked' in refused.text

    collect.delete()
    page = client.get("/cart/")
    assert "The delivery that you chose is no longer available." in words(page)
    assert f'value="{post.id}" checked' in page.text
    assert "no longer available" not in words(press(client, page, "Use this choice"))


def test_it_says_how_far_free_delivery_is(client, rule):
    rule("a", per_order=300, free_from=1200, per_bulky_item=900)
    rule("a", name="Express", per_order=800, free_from=9000, takes_bulky=False)
    add(client, "a/mug", 2)
    assert "Add $2.00 more from this shop for free delivery" in shown(client)
    Offer.objects.filter(sku="mug").update(is_bulky=True)
    assert "for free delivery" not in shown(client)  # as the bulky charge would stay
    Offer.objects.filter(sku="mug").update(is_bulky=False)
    add(client, "a/mug")
    assert "Delivery Free" in shown(client)
    assert "for free delivery" not in shown(client)


def test_a_shop_that_needs_a_postcode_asks_for_it(client, rule):
    rule("a", postcodes=["10*"], per_order=300)
    page = add(client, "a/mug", follow=True)
    assert "Enter your postcode to see if this shop delivers to you." in words(page)
    assert 'id="place" open' in page.text
    assert "Delivery Not known yet Not every shop can deliver" in words(page)
    deliver_to(client, postcode="20001")
    assert "This shop does not deliver to your address." in shown(client)
    deliver_to(client, "FR")
    assert "This shop does not deliver to France." in shown(client)
    deliver_to(client, postcode="10001")
    assert "Total $8.00" in shown(client)
    assert "may change" not in shown(client)


def test_it_says_when_a_town_could_change_the_charge_or_a_bulky_item_is_not_taken(client, rule):
    rule("a", takes_bulky=False)
    rule("a", towns=["Nome"], per_order=900, takes_bulky=False)
    add(client, "a/mug")
    assert "Delivery may depend on your town." in shown(client)
    Offer.objects.filter(sku="mug").update(is_bulky=True)
    assert "This shop does not deliver bulky items to you." in shown(client)


def test_a_new_price_is_told_until_the_shopper_changes_the_item(client, operator):
    product = client.get(f"/products/{offer('a/mug').listing.product_id}/")
    Offer.objects.filter(sku="mug").update(price=600)
    page = press(client, product, "Add to cart")
    assert "Price rise: was $5.00, now $6.00" in words(page)
    Offer.objects.filter(sku="mug").update(price=450)
    page = press(client, page, "One more")
    assert "Price drop: was $6.00, now $4.50" in words(page)
    assert "was $" not in words(press(client, page, "One more"))


def test_too_few_are_mended_with_one_press(client):
    add(client, "a/kettle", 3)
    order({"a/kettle": 1})
    page = client.get("/cart/")
    assert "Only 2 are left. Change to 2 See other offers" in words(page)
    assert CHECKOUT not in page.text
    assert CHECKOUT in press(client, page, "Change to 2").text
    assert held(client) == {"a/kettle": 2}


def test_what_is_sold_out_or_gone_is_set_apart_and_removed_with_one_press(client, operator):
    operator.catalog("c", [{"sku": 1, "title": "Forbidden fruit", "price": 1}])
    for name in ("a/kettle", "a/mug", "c/1"):
        add(client, name)
    order({"a/kettle": 3})
    operator.catalog("c", [{"sku": 1, "title": "Forbidden fruit", "price": 77}])
    Shop.objects.filter(slug="c").update(status=Shop.Status.SUSPENDED)
    refresh_cards([offer("c/1").listing.product_id])
    page = client.get("/cart/")
    assert "Kettle Sold out at \N{FSI}A\N{PDI} See other offers" in words(page)
    assert "withdrawn This offer is no longer on sale. Remove" in words(page)
    assert "Forbidden" not in page.text
    assert "Total $5.00" in words(page)
    assert CHECKOUT in page.text
    assert header_count(press(client, page, "Remove all of these")) == 1


def test_shops_words_stay_text(client, rule):
    Offer.objects.update(title="<x>", options={"size": "<x>"})
    Shop.objects.update(name="<x>")
    rule("a", name="<x>", note="<x>")
    add(client, "a/mug")
    add(client, "b/kettle")
    Offer.objects.filter(sku="kettle").update(stock=0)
    page = client.get("/cart/").text
    assert ("<x>" in page, page.count("&lt;x&gt;")) == (False, 9)


def test_a_hundred_items_take_no_more_queries_than_one(client, operator, sign_in):
    for shop in range(10):
        rows = [{"sku": n, "title": f"Thing {shop} {n}", "price": 2} for n in range(10)]
        operator.catalog(f"s{shop}", rows)
    sign_in()
    counts = []
    for names in (["s0/0"], [f"s{n // 10}/{n % 10}" for n in range(1, 100)]):
        for name in names:
            add(client, name)
        client.get("/cart/")
        with counted_queries() as queries:
            page = client.get("/cart/")
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 8
    assert "100 items $200.00" in words(page)
    assert "A cart holds up to 100 different items." in words(add(client, "a/mug", follow=True))
    assert header_count(add(client, "s0/0", follow=True)) == 101
