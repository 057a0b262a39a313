import pytest
from django.template.loader import render_to_string

from orders.handling import credits, messages, returns, steps
from orders.models import Role
from orders.showing import show_order, show_part
from tests.ordering import SHOP, SHOPPER, paid_order
from tests.queries import counted_queries

PIECES = ("status", "lines", "sums", "delivery", "timeline", "returns", "documents", "thread")


@pytest.fixture
def order(operator):
    operator.catalog("mine", "sku,title,price,stock\nM1,Mug,5,9\nM2,Jug,7,9\n")
    operator.catalog("rival", "sku,title,price,stock\nR1,Rake,11,9\n")
    order = paid_order({"mine/M1": 2, "mine/M2": 1, "rival/R1": 1})
    part = order.parts.get(shop__slug="mine")
    mug = part.lines.get(sku="M1")
    steps.ship(part, SHOP, steps.Tracking("Post", "AB1", "https://post.invalid/AB1"))
    steps.deliver(part, SHOP)
    returns.request_return(part, SHOPPER, {mug.id: 1}, "Chipped")
    credits.refund(part, SHOP, credits.Credit({mug.id: 1}), key="a")
    messages.send_message(part, SHOPPER, "<b>Thanks</b>")
    return order


def page_of(shown):
    return "".join(render_to_string(f"orders/{each}.html", {"shown": shown}) for each in PIECES)


def test_a_whole_order_is_shown_in_two_queries(order):
    with counted_queries() as queries:
        shown = show_order(order, Role.SHOPPER)
        page = "".join(map(page_of, shown.parts))
    assert len(queries) == 2
    assert [step.words for step in shown.timeline] == ["Order placed", "Payment received"]
    for text in ("Rake", "1 × Mug", "Chipped", "To be sent by the store", "&lt;b&gt;Thanks"):
        assert text in page


def test_a_part_shows_nothing_of_the_rest(order):
    page = page_of(show_part(order.parts.get(shop__slug="rival"), Role.SHOP))
    assert "R1" in page
    for text in ("Mug", "Chipped", "Thanks", "Payment received", order.secret):
        assert text not in page
