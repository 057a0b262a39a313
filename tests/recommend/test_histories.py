"""Each act reaches the live history at once, and training in the same form."""

import time
from datetime import timedelta
from importlib import import_module

import numpy as np
import pytest
from django.apps import apps
from django.core import signing
from django.test import Client
from django.utils import timezone

from accounts.models import User
from accounts.tokens import create_personal_token
from activity.browsing import event_buffer
from activity.events import NewEvent, store_events
from activity.models import Event
from orders.handling import credits, returns, steps
from orders.handling.credits import Credit
from recommend.history import NEWEST, shopper_histories, shopper_history
from recommend.loading import load_behaviour
from recommend.steps import Act
from reviews.models import Review
from shops.models import Shop
from tests.histories import JSON, buy, hide, learned, live, product, view, worded
from tests.ordering import SHOP, SHOPPER, offer
from tests.queries import counted_queries
from tests.storefront.checking_out import fill_cart, shops  # noqa: F401

pytestmark = pytest.mark.usefixtures("shops")


@pytest.fixture(params=["guest", "member"])
def shopper(request, client, sign_in):
    if request.param == "member":
        sign_in()
    return client


def delivered(client, *names):
    Shop.objects.update(return_days=14)
    part = buy(client, *names).parts.get()
    steps.accept(part, SHOP)
    steps.ship(part, SHOP, steps.Tracking("", "", ""))
    steps.deliver(part, SHOP)
    return part


def only(act, acts):
    return [each for each in acts if each.startswith(act)]


def test_each_act_counts_before_and_after_it_is_stored(shopper):
    shopper.get("/search/", {"q": "pen"})
    view(shopper, "a/pot")
    buy(shopper, "a/mug")
    acts = ["search Ink pen", "view Tea pot", "cart Blue mug", "purchase Blue mug"]
    assert live(shopper) == acts
    assert learned() == acts
    assert live(shopper) == acts
    hide(shopper, "b/pen")
    assert learned() == [*acts, "dismiss Ink pen"]
    assert len(set(load_behaviour().steps["shopper"])) == 1


def test_a_repeated_view_moves_at_once_and_a_reload_is_no_view(shopper):
    view(shopper, "a/mug", "a/pot")
    event_buffer.write()
    view(shopper, "a/mug", "a/mug")
    assert live(shopper) == ["view Tea pot", "view Blue mug"]
    assert learned() == ["view Blue mug", "view Tea pot", "view Blue mug"]


def test_browsing_writes_nothing(shopper):
    view(shopper, "a/mug")
    with counted_queries() as queries:
        view(shopper, "a/pot")
        shopper.get("/search/", {"q": "pen"})
    assert {each["sql"].split()[0] for each in queries} == {"SELECT"}


@pytest.mark.parametrize("path", ["/search/", "/api/v1/search/"])
def test_only_the_first_results_of_a_new_search_are_noted(client, sign_in, operator, search, path):
    rows = [{"sku": n, "title": f"Lamp {n}", "price": 5 + n} for n in range(100, 160)]
    operator.catalog("c", rows)
    best = search("lamp")[:3]
    client.cookies.clear()
    sign_in()
    client.get(path, {"q": "lamp", "page": 2, "offset": 24})
    client.get(path, {"q": "lamp", "in_stock": "true"})
    client.get(path, {"q": "zzzzzz"})
    assert live(client) == []
    client.get(path, {"q": "lamp"})
    assert learned() == live(client) == [f"search {title}" for title in best[::-1]]
    assert not Event.objects.exists()


def test_a_client_with_a_token_and_no_cookies_is_known_at_once(sign_in):
    token = {"Authorization": f"Bearer {create_personal_token(sign_in(), 'app')}"}
    Client(headers=token).post("/api/v1/history/views/", {"product": product("a/pot")}, JSON)
    Client(headers=token).post("/api/v1/cart/items/", {"offer": offer("b/pen").id}, JSON)
    assert live(Client(headers=token)) == ["view Tea pot", "cart Ink pen"]


def test_a_guests_view_through_the_api_counts(client):
    client.post("/api/v1/history/views/", {"product": product("a/pot")}, JSON)
    assert live(client) == ["view Tea pot"]


def test_one_order_is_one_basket_across_shops(client, sign_in, operator):
    user = sign_in()
    buy(client, "a/mug", "b/pen")
    buy(client, "a/pot")
    operator.load(
        "events",
        "customer,shop,sku,time,event,order\n"
        "x,a,mug,2024-01-01,purchase,1\nx,b,pen,2024-01-01,purchase,1\n"
        "y,a,mug,2024-01-02,purchase,1\ny,a,pot,2024-01-02,purchase,\ny,b,pen,2024-01-02,view,1\n",
    )
    x, same, y, unknown, viewed, first, second, later = load_behaviour().steps["basket"]
    assert (x, first, unknown, viewed) == (same, second, 0, 0)
    assert len({0, x, y, first, later}) == 5
    own = shopper_history(user.id).steps
    assert own["basket"].tolist() == [1, 1, 2]


def test_a_return_counts_until_it_is_withdrawn(shopper):
    part = delivered(shopper, "a/mug", "a/pot")
    units = {part.lines.get(sku="mug").id: 1}
    asked = returns.request_return(part, SHOPPER, units, "Chipped")
    assert only("return", live(shopper)) == only("return", learned()) == ["return Blue mug"]
    returns.withdraw_return(asked, SHOPPER)
    assert only("return", live(shopper)) == only("return", learned()) == []
    returns.approve_return(returns.request_return(part, SHOPPER, units, "Chipped"), SHOP)
    credits.refund(part, SHOP, Credit(units), key="1")
    assert only("return", learned()) == ["return Blue mug"]
    assert len(only("purchase", learned())) == 2


def test_units_taken_back_are_a_return_and_a_discount_is_not(shopper):
    part = delivered(shopper, "a/mug", "a/pot")
    mug, pot = (part.lines.get(sku=sku).id for sku in ("mug", "pot"))
    credits.refund(part, SHOP, Credit({pot: 1}, {mug: 100}), key="1")
    assert only("return", live(shopper)) == ["return Tea pot"]
    Event.every_kind.filter(kind=Event.Kind.RETURN).delete()
    import_module("orders.migrations.0002_note_returns").note_returns(apps, None)
    assert only("return", live(shopper)) == ["return Tea pot"]


def test_cancelling_takes_a_purchase_back(shopper):
    placed = buy(shopper, "a/mug", "b/pen")
    credits.cancel(placed.parts.get(shop__slug="a"), SHOPPER)
    assert only(("purchase", "return"), live(shopper)) == ["purchase Ink pen"]


def test_a_review_brings_its_stars_and_the_polarity_of_its_text(operator):
    operator.load(
        "reviews",
        "customer,shop,sku,rating,text\nx,a,mug,5,\nx,a,pot,4,It leaks\nx,b,pen,,Fine\nx,b,,2,\n",
    )
    # As the classifier would label them: the mean of the stars' 0.5 and the text's -0.9.
    Review.objects.filter(text="It leaks").update(polarity=-0.2)
    Review.objects.filter(text="Fine").update(polarity=0.4)
    for found in (shopper_history(User.objects.get(reference="x").id), load_behaviour()):
        np.testing.assert_allclose(found.steps["stars"], [5, 4, np.nan])
        np.testing.assert_allclose(found.steps["polarity"], [np.nan, -0.9, 0.4], atol=1e-6)
        assert found.shop_steps[["item", "stars"]].tolist() == [(offer("b/pen").shop_id, 2)]


def test_equal_times_keep_their_stored_order_everywhere(operator):
    operator.load("reviews", "customer,shop,sku,rating,time\nx,a,pot,4,2024-01-01\n")
    rows = ["b,pen,purchase", "a,mug,view", "a,pot,cart", "b,pen,view"]
    events = "".join(f"x,2024-01-01,{row}\n" for row in rows) + "x,2023-01-01,a,pot,view\n"
    operator.load("events", f"customer,time,shop,sku,event\n{events}")
    user_id, trained = User.objects.get(reference="x").id, load_behaviour().steps
    assert worded(trained) == [
        *("view Tea pot", "purchase Ink pen", "view Blue mug", "cart Tea pot", "view Ink pen"),
        "review Tea pot",
    ]
    for history in (shopper_history(user_id), shopper_histories([user_id])[user_id]):
        assert history.steps.tobytes() == trained.tobytes()


def test_absurd_times_are_brought_within_the_others(operator):
    times = ["1900-01-01", "1970-01-01", "2024-01-01T00:00Z", timezone.now() + timedelta(days=1)]
    event = {"customer": "x", "shop": "a", "sku": "mug", "event": "view"}
    operator.load("events", [{**event, "time": each} for each in times])
    for found in (shopper_history(User.objects.get(reference="x").id), load_behaviour()):
        *old, last = found.steps["time"]
        assert old == [1_704_067_200] * 3
        assert 1_704_067_200 < last <= time.time()


def test_much_browsing_pushes_out_no_purchase_or_dismissal(client, sign_in):
    user = sign_in()
    buy(client, "a/mug")
    hide(client, "b/pen")
    now, pot = timezone.now(), offer("a/pot").listing_id
    store_events(NewEvent(user.id, now + timedelta(0, 0, n), pot, 0) for n in range(1000))
    with counted_queries() as queries:
        history = shopper_history(user.id)
    assert len(queries) == 1
    for found in (history, shopper_histories([user.id])[user.id]):
        assert worded(found.steps)[:2] == ["purchase Blue mug", "dismiss Ink pen"]
        assert len(found.steps) == 2 + NEWEST[Act.VIEW]


@pytest.mark.parametrize(
    ("agent", "counts"),
    [
        ("Mozilla/5.0 (compatible; Examplebot/2.1)", False),
        ("Some-Spider 1.0", False),
        ("Mozilla/5.0 (Linux; Android 9; CUBOT) Chrome/120", True),
    ],
)
def test_a_crawler_that_keeps_cookies_does_not_count(client, agent, counts):
    view(client, "a/mug", "a/pot", user_agent=agent)
    assert bool(learned()) == counts


def test_a_shops_team_does_not_make_its_own_products_popular(client, sign_in):
    sign_in(owns="a")
    view(client, "a/mug", "b/pen")
    fill_cart(client, {"a/pot": 1})
    assert learned() == ["view Ink pen"]


def test_a_cookie_of_views_alone_still_opens_its_guests_history(client):
    store_events([NewEvent(None, timezone.now(), offer("a/mug").listing_id, 0, "", 77)])
    signer = signing.get_cookie_signer(salt="recentrecent:None")
    client.cookies["recent"] = signer.sign(f"77.0.{product('a/mug')}")
    view(client, "a/pot")
    assert live(client) == ["view Blue mug", "view Tea pot"]
