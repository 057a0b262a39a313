from dataclasses import replace

from activity.browsing import event_buffer
from activity.models import Event
from activity.trail import read_trail
from orders.checkout.placing import place_order
from orders.handling.credits import cancel
from tests.ordering import SHOPPER, checkout, configure, order
from tests.recommend.test_lists import group_of, recommended, sku, store  # noqa: F401


def test_an_order_changes_the_list_at_once_and_cancelling_undoes_it(store, client, sign_in):  # noqa: F811
    user = sign_in()
    before = recommended(client)
    placed = order({f"a/{sku(2, 3)}": 1}, user=user)
    assert set(map(group_of, recommended(client))) == {2} != set(map(group_of, before))
    cancel(placed.parts.get(), SHOPPER)
    assert recommended(client) == before


def test_the_next_training_learns_from_guests_orders(store, client, operator):  # noqa: F811
    operator.catalog("a", "sku,title,price\nx,Torch,5\ny,Batteries,2\n")
    client.get(f"/products/{operator.product_ids('a')['x']}/")
    configure(most_unpaid_orders=99)
    for _ in range(8):
        order({"a/x": 1, "a/y": 1})
    assert recommended(client)[0] != "Batteries"
    run = operator.train("recommend")
    assert run.data_size["shoppers"] == store.data_size["shoppers"] + 8
    assert recommended(client)[0] == "Batteries"


def test_a_guests_purchase_follows_their_views(operator, client):
    operator.catalog("a", "sku,title,price\nx,Torch,5\ny,Batteries,2\n")
    for product_id in operator.product_ids("a").values():
        page = client.get(f"/products/{product_id}/")
    event_buffer.write()
    asked = checkout({"a/y": 1})
    buyer = replace(asked.buyer, visitor=read_trail(page.wsgi_request).visitor)
    place_order(replace(asked, buyer=buyer))
    assert Event.objects.count() == 3
    assert len(set(Event.objects.values_list("visitor"))) == 1
