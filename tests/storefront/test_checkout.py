from copy import deepcopy

import pytest
from django.test import Client

from activity.trail import read_trail
from catalog.models import Offer
from orders.addresses import MOST_ADDRESSES, save_address
from orders.checkout.buyers import Address
from orders.models import Line, Order, SavedAddress
from storefront.checkout import ordering
from tests.ordering import configure, offer
from tests.queries import counted_queries
from tests.storefront.checking_out import (
    TYPED,
    add_rule,
    checkout_form,
    fill_cart,
    form_of,
    shops,  # noqa: F401
    words,
)

pytestmark = pytest.mark.usefixtures("shops")


def change(name, **values):
    Offer.objects.filter(id=offer(name).id).update(**values)


def in_cart(client):
    return ordering.read_cart(client.get("/orders/").wsgi_request).units


def test_a_guest_buys_from_two_shops_in_one_step(client):
    fill_cart(client)
    page = client.get("/checkout/")
    assert all(each in page.text for each in ("Blue mug", "Ink pen", "$5.00", "$2.00", "$31.00"))
    assert "/accounts/login/?next=/checkout/" in page.text
    assert "no-store" in page["Cache-Control"]

    done = form_of(page).send(TYPED | {"note": "Ring twice"})
    order = Order.objects.get()
    assert done.redirect_chain == [(order.path, 303)]
    assert "Thank you for your order" in done.text
    assert (order.total, order.parts.count(), order.note) == (3100, 2, "Ring twice")
    assert in_cart(client) == {}
    assert client.cookies["deliver_to"].value == "US|Springfield|12345"


def test_an_empty_cart_has_no_checkout(client):
    assert client.get("/checkout/").url == "/cart/"


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("phone", "", "Enter a phone number."),
        ("phone", "555 01", "7 to 15 digits"),
        ("phone", "1" * 16, "7 to 15 digits"),
        ("email", "ada", "valid email"),
        ("email", "al\N{LATIN SMALL LETTER DOTLESS I}@example.com", "valid email"),
        ("name", " \0 ", "Enter the recipient"),
        ("street", "", "Enter the street"),
        ("town", "x" * 81, "at most 80"),
        ("country", "ZZ", "Choose a country."),
        ("method", "gold", "Choose a way to pay."),
        ("method", "card", "This way to pay is not available."),
        ("key", "short", "send it again"),
    ],
)
def test_a_mistake_is_named_and_the_rest_is_kept(client, field, value, message):
    page = checkout_form(client).send(TYPED | {"note": '"><b>', field: value})
    assert page.status_code in (400, 409)
    assert message in page.text
    assert '"><b>' + '"' not in page.text
    assert not Order.objects.exists()
    form_of(page).send({field: TYPED[field]} if field in TYPED else {})
    assert (Order.objects.get().note, Order.objects.get().name) == ('"><b>', "Ada Lovelace")


def test_a_phone_number_may_be_in_any_script(client):
    checkout_form(client).send(TYPED | {"phone": "(٠٧٧٠) ١٢٣-٤٥٦٧"})
    assert Order.objects.get().phone_key == "701234567"


def test_an_email_address_may_grow_in_lower_case(client):
    checkout_form(client).send(TYPED | {"email": f"a@{('İ' * 60 + '.') * 3}com"})
    assert len(Order.objects.get().email_key) == 254


def test_nonsense_in_the_hidden_fields_orders_nothing(client):
    form = checkout_form(client)
    for nonsense in ("9" * 500, "\0", "٣", "-1", ""):
        names = ("seen", "shown", "without", f"delivery-{nonsense}", "delivery-1")
        page = form.send(TYPED | dict.fromkeys(names, nonsense))
        assert "Something in your order has changed" in page.text
    assert not Order.objects.exists()


def test_a_new_price_is_shown_and_must_be_confirmed(client):
    form = checkout_form(client)
    change("a/mug", price=1200)
    page = form.send(TYPED)
    assert page.status_code == 409
    assert "The price of Blue mug was $10.00, and is now $12.00." in words(page)
    assert "The total was $31.00, and is now $35.00." in page.text
    assert not Order.objects.exists()

    change("a/mug", price=1300)
    page = form_of(page).send()
    assert "was $12.00, and is now $13.00" in page.text
    form_of(page).send()
    assert Order.objects.get().total == 3700


def test_what_has_run_out_is_named_and_stays_in_the_cart(client):
    form = checkout_form(client)
    change("a/mug", stock=1)
    change("b/pen", stock=0)
    page = form.send(TYPED)
    assert "Fewer of Blue mug are left: the quantity was 2, and is now 1." in words(page)
    assert "Ink pen can no longer be had, and is left out." in words(page)
    assert not Order.objects.exists()
    form_of(page).send()
    assert list(Line.objects.values_list("title", "quantity")) == [("Blue mug", 1)]
    assert in_cart(client) == {offer("a/mug").id: 1, offer("b/pen").id: 1}


def test_an_item_that_has_gone_on_back_order_must_be_confirmed(client):
    change("a/mug", availability="backorder")
    form = checkout_form(client)
    assert "On back order" not in client.get("/checkout/").text
    change("a/mug", reserved=4)
    page = form.send(TYPED)
    assert "Blue mug is now on back order" in words(page)
    assert "On back order" in client.get("/checkout/").text
    assert not Order.objects.exists()
    form_of(page).send()
    assert offer("a/mug").reserved == 6


def test_what_another_tab_added_is_not_ordered_unseen(client):
    form = checkout_form(client)
    fill_cart(client, {"a/pot": 1})
    assert "Tea pot has been added, for $30.00." in words(form.send(TYPED))
    assert not Order.objects.exists()


def test_an_address_that_costs_more_must_be_confirmed(client):
    add_rule("a", per_order=900, countries=["US"], postcodes=["967*"])
    page = checkout_form(client).send(TYPED | {"postcode": "96701"})
    assert "was $5.00, and is now $9.00." in page.text
    assert not Order.objects.exists()
    form_of(page).send()
    assert Order.objects.get().total == 3500


def test_an_address_that_costs_the_same_takes_no_more_steps(client):
    everywhere = add_rule("a", "Express", per_order=900)
    add_rule("a", "Express", per_order=900, postcodes=["123*"], min_days=1)
    add_rule("b", per_order=200, postcodes=["123*"])
    page = checkout_form(client).send(
        {"update": "", f"delivery-{everywhere.shop_id}": everywhere.id}
    )
    assert (page.status_code, "$35.00" in page.text) == (200, True)
    assert "Nothing has been ordered" not in page.text
    form_of(page).send(TYPED)
    part = Order.objects.get().parts.get(shop__slug="a")
    assert (part.delivery_name, part.delivery, part.min_days) == ("Express", 900, 1)


def test_a_choice_that_does_not_reach_the_address_is_not_replaced_unseen(client):
    bike = add_rule("a", "Bike", per_order=500, countries=["US"], towns=["Salem"])
    page = checkout_form(client).send(TYPED | {f"delivery-{bike.shop_id}": bike.id})
    assert "The delivery that you chose is not offered" in page.text
    assert not Order.objects.exists()
    form_of(page).send()
    assert Order.objects.get().parts.get(shop__slug="a").delivery_name == "Post"


def test_a_postcode_is_needed_only_where_a_shop_goes_by_it(client):
    checkout_form(client).send(TYPED | {"postcode": ""})
    assert Order.objects.count() == 1
    add_rule("a", per_order=900, countries=["US"], postcodes=["967*"])
    assert "Enter the postcode." in checkout_form(client).send(TYPED | {"postcode": ""}).text
    assert Order.objects.count() == 1


def test_a_pick_up_needs_no_address(client):
    counter = add_rule("b", "Counter", is_pickup=True)
    form = checkout_form(client, {"b/pen": 1})
    page = form.send({"update": "", f"delivery-{counter.shop_id}": counter.id})
    form_of(page).send(TYPED | {"street": "", "town": "", "postcode": ""})
    assert (Order.objects.get().total, Order.objects.get().parts.get().is_pickup) == (400, True)


def test_a_shop_that_cannot_deliver_can_be_left_out(client):
    page = checkout_form(client).send(TYPED | {"country": "FR"})
    assert "This shop does not deliver these items to this address." in page.text
    page = form_of(page).send({"without": offer("a/mug").shop_id})
    assert "Blue mug is no longer in this order." in words(page)
    assert not Order.objects.exists()
    form_of(page).send()
    assert Order.objects.get().total == 600
    assert in_cart(client) == {offer("a/mug").id: 2}


def test_a_shop_that_is_left_out_asks_for_no_address(client):
    counter = add_rule("b", "Counter", is_pickup=True)
    typed = TYPED | {"country": "FR", "street": "", "town": "", "postcode": ""}
    chosen = {"without": offer("a/mug").shop_id, f"delivery-{counter.shop_id}": counter.id}
    form_of(checkout_form(client).send(typed | chosen | {"update": ""})).send()
    assert Order.objects.get().total == 400


@pytest.mark.parametrize("is_member", [False, True])
def test_a_repeated_request_leads_to_the_one_order(client, sign_in, is_member):
    if is_member:
        sign_in()
    form = checkout_form(client)
    cookies = deepcopy(client.cookies)
    form.send(TYPED)
    path = [(Order.objects.get().path, 303)]

    client.cookies = cookies  # a double click: the browser never got the first answer
    assert form.send(TYPED).redirect_chain == path
    assert in_cart(client) == {}
    assert form.send(TYPED).redirect_chain == path

    fill_cart(client)
    assert form.send(TYPED).redirect_chain == path
    other_terms = form.send(TYPED | {"street": "2 Side St"})
    assert (other_terms.redirect_chain, "on other terms" in other_terms.text) == (path, True)
    assert len(in_cart(client)) == 2
    assert (Order.objects.count(), offer("a/mug").reserved) == (1, 2)


def test_two_tabs_of_a_member_order_the_cart_once(client, sign_in, monkeypatch):
    other = Client()
    other.force_login(sign_in())
    first, second = checkout_form(client), form_of(other.get("/checkout/"))
    take_turn = ordering.order_write

    def after_the_other_tab():
        monkeypatch.setattr(ordering, "order_write", take_turn)
        second.send(TYPED)
        return take_turn()

    monkeypatch.setattr(ordering, "order_write", after_the_other_tab)
    page = first.send(TYPED)
    assert page.redirect_chain == [("/orders/", 303)]
    assert Order.objects.get().number in page.text


@pytest.mark.parametrize("street", [TYPED["street"], "1 Main Street"])
def test_a_guest_who_got_no_answer_and_starts_again_orders_once(client, street):
    first = checkout_form(client)
    cookies = deepcopy(client.cookies)
    first.send(TYPED)

    client.cookies = cookies  # another tab, or a connection that broke
    page = form_of(client.get("/checkout/")).send(TYPED | {"street": street})
    assert page.redirect_chain == [(Order.objects.get().path, 303)]
    assert in_cart(client) == {}

    checkout_form(client).send(TYPED)
    assert Order.objects.count() == 2


def test_a_guest_who_got_no_answer_can_still_buy_the_order_again(client):
    form = checkout_form(client)
    cookies = deepcopy(client.cookies)
    form.send(TYPED)

    client.cookies = cookies  # so the cart is as it was, and the order's link came by mail
    client.post(f"{Order.objects.get().path}again/")
    form_of(client.get("/checkout/")).send(TYPED)
    assert Order.objects.count() == 2


def test_two_guests_who_type_the_same_get_an_order_each():
    for form in [checkout_form(Client()) for _ in range(2)]:
        form.send(TYPED)
    assert Order.objects.count() == 2


def test_a_refusal_is_shown_with_the_typing_kept(client):
    configure(most_unpaid_units=2, bank_number="GB33")
    page = checkout_form(client).send(TYPED | {"method": "transfer"})
    assert "limit of items" in page.text
    assert form_of(page).values["method"] == ["transfer"]


def test_no_way_to_pay_is_said_plainly(client):
    form = checkout_form(client)
    configure(takes_cash=False)
    for page in (client.get("/checkout/"), form.send(TYPED)):
        assert "no way to pay is switched on" in page.text
        assert "Place the order" not in page.text
    assert not Order.objects.exists()


def test_a_members_address_is_saved_once_unless_unticked(client, sign_in):
    user = sign_in()
    form = checkout_form(client, {"b/pen": 1})
    assert (form.values.pop("save"), form.values["email"]) == (["on"], [user.email])
    form.send(TYPED)
    assert not SavedAddress.objects.exists()
    checkout_form(client, {"b/pen": 1}).send(TYPED)
    checkout_form(client, {"b/pen": 1}).send({"street": "1  main st.", "phone": "+12025550100"})
    first = user.addresses.get()
    checkout_form(client, {"b/pen": 1}).send({"street": "9 Hill Rd", "town": "Salem"})
    assert (user.addresses.count(), user.orders.count()) == (2, 4)

    assert checkout_form(client).values["street"] == ["9 Hill Rd"]
    assert form_of(client.get(f"/checkout/?address={first.id}")).values["street"] == [first.street]
    assert form_of(client.get("/checkout/?address=new")).values["street"] == [""]


def test_addresses_are_managed_by_their_owner_alone(client, sign_in):
    assert client.get("/addresses/").url.startswith("/accounts/login/")
    user = sign_in()
    assert "Enter the street" in client.post("/addresses/new/", TYPED | {"street": ""}).text
    assert "1 Main St" in client.post("/addresses/new/", TYPED, follow=True).text
    path = f"/addresses/{user.addresses.get().id}/"
    client.post("/addresses/new/", TYPED | {"street": "2 Side St"})
    client.post(path, TYPED | {"street": "2 Side St"})
    assert user.addresses.get().street == "2 Side St"

    sign_in()
    assert {client.get(path).status_code, client.post(path, TYPED).status_code} == {404}
    assert client.get(f"/addresses/{'9' * 30}/").status_code == 404
    client.post(f"{path}remove/")
    assert user.addresses.exists()
    client.force_login(user)
    client.post(f"{path}remove/")
    assert not user.addresses.exists()


def test_a_full_address_book_stops_no_order(client, sign_in):
    user = sign_in()
    for house in range(MOST_ADDRESSES):
        save_address(user.id, Address("Ada", "2025550100", "US", f"{house} Long St", "Salem"))
    assert "Remove one to make room" in client.post("/addresses/new/", TYPED).text
    checkout_form(client).send(TYPED | {"save": "on"})
    assert (user.orders.count(), user.addresses.count()) == (1, MOST_ADDRESSES)


def test_the_page_stays_within_its_queries(client, sign_in):
    sign_in()
    fill_cart(client, {"a/mug": 2, "a/pot": 1, "b/pen": 1})
    change("a/pot", stock=0)
    client.cookies["deliver_to"] = "FR||"
    client.get("/checkout/")
    with counted_queries() as queries:
        assert client.get("/checkout/").status_code == 200
    assert len(queries) <= 8


def test_a_guests_purchase_joins_their_views(client):
    client.get(f"/products/{offer('a/mug').listing.product_id}/", follow=True)
    page = checkout_form(client).send(TYPED)
    assert Order.objects.get().visitor == read_trail(page.wsgi_request).visitor is not None
