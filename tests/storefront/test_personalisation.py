from datetime import timedelta
from unittest import mock

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import User
from activity import choices
from activity.browsing import event_buffer
from activity.models import Event, Guest
from catalog.models import Product
from orders.handling import returns
from orders.models import Method, Order
from reviews.models import Review
from tests.histories import JSON, buy, hidden, hide, learned, live, product, view
from tests.ordering import SHOPPER, order, pay
from tests.queries import counted_queries
from tests.recommend.test_histories import delivered, shopper  # noqa: F401
from tests.storefront.checking_out import fill_cart, shops  # noqa: F401

pytestmark = pytest.mark.usefixtures("shops")
PAGE = "/personalisation/"
PASSWORD = "a long enough password"


def suggested(client):
    return [each["title"] for each in client.get("/api/v1/recommendations/").json()["results"]]


def switch(client, to):
    return client.post(f"{PAGE}switch/", {"to": to}, follow=True)


def clear(client):
    return client.post(f"{PAGE}clear/", follow=True)


def device_of(user):
    other = Client()
    other.force_login(user)
    return other


@pytest.fixture
def ann(fresh_process):
    return User.objects.create_user("ann@example.com", PASSWORD)


def log_in(client):
    answer = client.post("/accounts/login/", {"login": "ann@example.com", "password": PASSWORD})
    assert answer.status_code == 302


def test_not_interested_hides_a_product_and_undo_brings_it_back(shopper):  # noqa: F811
    page = hide(shopper, "a/mug", next="/shops/?sort=name")
    assert page.redirect_chain == [("/shops/?sort=name", 303)]
    assert f'name="product" value="{product("a/mug")}">Undo' in page.text
    hide(shopper, "a/mug")
    assert learned() == hidden(shopper) == ["dismiss Blue mug"]
    assert "Blue mug" not in suggested(shopper)
    assert "Blue mug" in shopper.get(PAGE).text
    assert hidden(Client()) == []
    shopper.post(f"{PAGE}show/", {"product": product("a/mug")})
    assert "Blue mug" in suggested(shopper)
    assert learned() == []


def test_showing_all_again_touches_nobody_else(shopper):  # noqa: F811
    other = Client()
    for each in (shopper, other):
        hide(each, "a/mug")
        hide(each, "b/pen")
    shopper.post(f"{PAGE}show/", {"all": "1"})
    assert (len(hidden(shopper)), len(hidden(other))) == (0, 2)


@pytest.mark.parametrize("asked", ["https://example.com/", "//example.com", "/\\example.com", ""])
def test_the_way_back_stays_in_the_store(client, asked):
    assert hide(client, "a/mug", next=asked).redirect_chain == [(PAGE, 303)]


@pytest.mark.parametrize("asked", ["", "0", "999999", "9" * 18, "9" * 40, "\0", "١", "-1"])
def test_a_product_that_does_not_exist_gets_a_message(client, asked):
    for action in ("hide", "show"):
        page = client.post(f"{PAGE}{action}/", {"product": asked}, follow=True)
        assert "no longer in the store" in page.text


def test_changes_need_a_post_with_a_csrf_token_or_json():
    strict = Client(enforce_csrf_checks=True)
    for action in ("hide", "show", "clear", "switch"):
        assert strict.get(f"{PAGE}{action}/").status_code == 405
        assert strict.post(f"{PAGE}{action}/").status_code == 403
    for path in ("/api/v1/hidden/", "/api/v1/history/views/"):
        assert strict.post(path, {"product": product("a/mug")}).status_code == 415


def test_only_so_many_can_be_hidden(client, monkeypatch):
    monkeypatch.setattr(choices, "MOST_HIDDEN", 1)
    hide(client, "a/mug")
    assert "limit of hidden products is 1" in hide(client, "a/pot").text
    assert client.post("/api/v1/hidden/", {"product": product("a/pot")}, JSON).status_code == 409


def test_clearing_removes_what_is_stored_and_what_is_waiting(shopper):  # noqa: F811
    other = Client()
    view(other, "b/pen", "a/pot")
    view(shopper, "a/pot")
    buy(shopper, "a/mug")
    hide(shopper, "b/pen")
    event_buffer.write()
    shopper.get("/search/", {"q": "pot"})
    fill_cart(shopper, {"a/pot": 1})
    assert "Your history is empty" in clear(shopper).text
    assert live(shopper) == []
    assert learned() == ["view Ink pen", "view Tea pot", "dismiss Ink pen"]
    assert Event.every_kind.count() == 3
    assert Order.objects.count() == shopper.get("/api/v1/cart/").json()["count"] == 1
    view(shopper, "a/mug")
    assert live(shopper) == learned()[-1:] == ["view Blue mug"]


def test_clearing_reaches_a_members_other_browsers(client, sign_in):
    other = device_of(sign_in())
    view(other, "a/mug", "a/pot")
    clear(client)
    assert live(other) == []
    view(other, "b/pen")
    assert learned() == ["view Ink pen"]


def test_earlier_orders_and_reviews_stay_but_steer_no_more(client, sign_in, operator):
    user = sign_in()
    header, name = "customer,shop,sku,rating,time\n", user.reference
    operator.load("reviews", f"{header}{name},a,pot,5,2024-01-01\n{name},b,pen,4,\n{name},a,,5,\n")
    part = delivered(client, "a/mug")
    unpaid = order({"b/pen": 1}, Method.TRANSFER, user=user)
    assert "Shops that you rated: 1" in client.get(PAGE).text
    clear(client)
    pay(unpaid)
    returns.request_return(part, SHOPPER, {part.lines.get().id: 1}, "Chipped")
    operator.load("events", f"customer,shop,sku,event,time\n{name},a,mug,view,2024-01-01\n")
    assert live(client) == learned() == []
    assert "Your history is empty" in client.get(PAGE).text
    assert (Review.objects.count(), Product.objects.get(id=product("a/pot")).rating_count) == (3, 1)
    operator.load("reviews", f"{header}{name},a,mug,2,{timezone.now()}\n")
    assert live(client) == learned() == ["review Blue mug"]


def test_off_records_nothing_uses_nothing_and_can_be_undone(shopper, operator):  # noqa: F811
    teas = "sku,title,price\n1,Oak desk,9\n2,Green tea,9\n3,Black tea,9\n4,White tea,9\n"
    operator.catalog("c", teas)
    operator.train("search")
    view(shopper, "c/2", "c/3")
    hide(shopper, "c/4")
    before = learned()
    assert shopper.get("/api/v1/recommendations/").json()["personal"]
    assert "Personalisation is off" in switch(shopper, "off").text
    view(shopper, "c/1")
    shopper.get("/search/", {"q": "pen"})
    buy(shopper, "a/mug")
    assert learned() == operator.export("recommendations") == []
    assert not shopper.get("/api/v1/recommendations/").json()["personal"]
    assert set(suggested(shopper)) == set(suggested(Client())) - {"White tea"}
    for path in ("/", "/cart/"):
        assert "Recently viewed" not in shopper.get(path).text
    assert "Green tea" in shopper.get(PAGE).text
    assert "Personalisation is on" in switch(shopper, "on").text
    assert learned() == before
    assert shopper.get("/api/v1/recommendations/").json()["personal"]


def test_a_members_switch_holds_in_all_their_browsers(client, sign_in):
    other = device_of(sign_in())
    view(other, "a/mug")
    switch(client, "off")
    view(other, "a/pot")
    assert learned() == []
    switch(other, "on")
    view(client, "b/pen")
    assert learned() == ["view Ink pen"]


def test_a_guests_choices_outlast_their_history(client):
    view(client, "a/mug")
    assert client.cookies["recent"]["max-age"] == 30 * 86_400
    switch(client, "off")
    clear(client)
    clear(cleared := Client())
    view(cleared, "a/mug")
    clear(cleared)
    assert client.cookies["recent"]["max-age"] == 365 * 86_400
    Guest.objects.update(history_cleared=timezone.now() - timedelta(days=100))
    choices.forget_old_guests()
    assert list(Guest.objects.values_list("personalisation", flat=True)) == [False]


def test_signing_in_takes_only_the_last_minutes_and_signing_out_leaves_none(client, ann):
    with mock.patch("activity.browsing.time", time=lambda: timezone.now().timestamp() - 3600):
        view(client, "b/pen")
    view(client, "a/mug")
    hide(client, "b/pen")
    event_buffer.write()
    view(client, "a/pot")
    log_in(client)
    assert live(client) == live(device_of(ann)) == ["view Blue mug", "view Tea pot"]
    assert hidden(client) == ["dismiss Ink pen"]
    assert len(learned()) == 4
    client.post("/accounts/logout/")
    assert (live(client), hidden(client)) == (["view Ink pen"], [])
    assert not client.cookies["own_recent"].value


def test_a_guests_order_does_not_go_to_whoever_signs_in(client, ann):
    buy(client, "a/mug")
    log_in(client)
    assert live(client) == ["cart Blue mug"]


def test_an_account_that_is_off_takes_nothing_over(client, ann):
    switch(device_of(ann), "off")
    view(client, "a/mug", "a/pot")
    log_in(client)
    event_buffer.write()
    assert not Event.every_kind.filter(user=ann).exists()


@pytest.mark.parametrize("has_chosen", [False, True])
def test_a_guests_off_goes_to_an_account_that_has_not_chosen(client, ann, has_chosen):
    if has_chosen:
        switch(device_of(ann), "on")
    switch(client, "off")
    log_in(client)
    assert client.get("/api/v1/personalisation/").json() == {"enabled": has_chosen}
    client.post("/accounts/logout/")
    assert client.get("/api/v1/personalisation/").json() == {"enabled": False}


def test_the_api_does_all_that_the_page_does(shopper):  # noqa: F811
    view(shopper, "a/mug")
    for name in ("a/pot", "b/pen"):
        assert shopper.post("/api/v1/hidden/", {"product": product(name)}, JSON).status_code == 204
    shopper.delete(f"/api/v1/hidden/{product('a/pot')}/")
    shopper.delete("/api/v1/history/")
    assert (live(shopper), hidden(shopper)) == ([], ["dismiss Ink pen"])
    shopper.delete("/api/v1/hidden/")
    assert hidden(shopper) == []
    off = {"enabled": False}
    assert shopper.put("/api/v1/personalisation/", off, JSON).json() == off
    assert shopper.get("/api/v1/personalisation/").json() == off


def test_the_api_refuses_what_makes_no_sense(client):
    for path in ("/api/v1/hidden/", "/api/v1/history/views/"):
        assert client.post(path, {"product": 10**30}, JSON).status_code == 400
        assert client.post(path, {"product": 999_999}, JSON).status_code == 404
    assert client.delete(f"/api/v1/hidden/{10**30}/").status_code == 204
    assert client.put("/api/v1/personalisation/", {}, JSON).status_code == 400
    assert client.get("/api/v1/history/?limit=0").status_code == 400
    assert client.head("/api/v1/hidden/").status_code < 500


def test_the_page_takes_few_queries_and_keeps_titles_as_text(shopper, operator):  # noqa: F811
    operator.catalog("c", [{"sku": n, "title": f"<b>Lamp {n}", "price": 5} for n in range(15)])
    for sku in range(15):
        view(shopper, f"c/{sku}")
        hide(shopper, f"c/{sku}")
    event_buffer.write()
    with counted_queries() as queries:
        page = shopper.get(PAGE, {"page": 2}).text
    assert len(queries) <= 5
    assert page.count("&lt;b&gt;Lamp") == 5 + 3
    assert '/personalisation/history/view/">Earlier products: 10' in page
    assert shopper.get(f"{PAGE}history/view/?page=2").text.count("&lt;b&gt;Lamp") == 3
    assert "Nothing of this kind" in shopper.get(f"{PAGE}history/cart/").text
    assert shopper.get(f"{PAGE}history/other/").status_code == 404


@pytest.mark.parametrize("path", ["/products/{}/", "/api/v1/products/{}/similar/", "/cart/"])
def test_no_shared_cache_may_keep_what_a_history_has_shaped(client, path):
    view(client, "a/mug")
    fill_cart(client, {"a/mug": 1})
    assert "private" in client.get(path.format(product("a/mug")))["Cache-Control"]


def test_a_batch_is_written_in_few_queries_whatever_its_size(ann):
    for device in (device_of(ann), Client(), Client(), Client()):
        view(device, "a/mug")
        fill_cart(device, {"a/mug": 1})
    with counted_queries() as queries:
        event_buffer.write()
    assert Event.objects.count() == 8
    assert sum(each["sql"].startswith("SELECT") for each in queries) <= 4


@pytest.mark.parametrize("is_off", ["guest", "account"])
def test_what_was_just_hidden_stays_hidden_on_signing_in_with_it_off(client, ann, is_off):
    switch(client if is_off == "guest" else device_of(ann), "off")
    hide(client, "b/pen")
    log_in(client)
    assert hidden(client) == ["dismiss Ink pen"]
    assert "Ink pen" not in suggested(client)


@pytest.mark.parametrize("path", ["/", "/cart/"])
def test_recently_viewed_holds_nothing_hidden_or_sold_out(client, operator, path):
    view(client, "a/mug", "a/pot", "b/pen")
    hide(client, "b/pen")
    operator.catalog("a", [{"sku": "pot", "stock": 0}])
    page = client.get(path).text
    assert "Blue mug" in page.partition("Recently viewed")[2].partition("</section>")[0]
    assert f"/products/{product('a/pot')}/" not in page
    assert f"/products/{product('b/pen')}/" not in page
