"""What is in the inbox, in what order, and answering it."""

from datetime import timedelta

import numpy as np
import pytest
from django.template import Context, Template
from django.utils import timezone

from marketplace.demo.clock import clock_set_to
from orders.handling.messages import MOST_IN_AN_HOUR, send_message
from orders.handling.steps import Tracking, deliver, ship
from reviews.models import Review
from tests import ordering
from tests.page_forms import PageForm
from tests.queries import counted_queries


def on_the_tab(shop):
    with counted_queries() as queries:
        tag = Template("{% load inbox_counts %}{% waiting_in_inbox shop as n %}{{ n }}")
        number = int(tag.render(Context({"shop": shop})))
    assert len(queries) == 1
    return number


def edit(review, text):
    Review.objects.filter(id=review.id).update(text=text, edited=timezone.now())


def test_unhappy_ones_come_first_and_old_reviews_do_not_wait(seller):
    seller.reviewed(*[(1, "Old", 400)] * 30, (5, "Good", 0), (3, "So so", 0), (5, "", 0))
    seller.reviewed((1, "Bad last week", 7), (2, "Bad today", 0))
    seller.reviewed((1, "Of the shop", 9), sku="")
    seller.reviewed((1, "A rival's", 0), sku="book", shop="books")
    held = seller.reviewed((1, "Held", 0))
    Review.objects.filter(id=held.id).update(status=Review.Status.HELD)
    for text in ("It is broken.", "Thanks!", "Can I have an invoice?"):
        seller.asked(text)
    seller.asked("A rival's", part=ordering.order({"books/book": 1}).parts.get())
    seller.wait_a_minute()
    seller.asked("Not yet read")

    expected = [
        *("It is broken.", "Bad today", "Bad last week", "Of the shop", "Not yet read"),
        *("Can I have an invoice?", "So so", "Thanks!", "Good"),
    ]
    assert seller.texts() == expected
    assert on_the_tab(seller.shop) == len(expected)
    for start in range(len(expected) + 1):
        assert seller.texts(offset=start, limit=3) == expected[start : start + 3]
    assert seller.texts(show="all", limit=5) == [*expected[:4], "Old"]
    assert seller.api("get", show="all").json()["count"] == 40
    last_page = seller.page(show="all", page=2).text
    assert "Thanks!" in last_page
    assert "Bad today" not in last_page
    assert seller.page(f"reviews/{held.id}/").status_code == 404


def test_filters(seller):
    late = "The delivery was very slow."
    seller.reviewed((1, late, 0), (5, "Great value for the price.", 0))
    seller.reviewed((1, "Bad teapot", 0), sku="pot")
    seller.asked("Where is my parcel?", sku="pot")
    seller.wait_a_minute()
    assert seller.texts(aspect="delivery") == [late, "Where is my parcel?"]
    assert seller.texts(aspect="delivery", kind="review") == [late]
    assert seller.texts(sentiment="negative", listing=seller.listing("mug")) == [late]
    assert seller.texts(listing=seller.listing("pot")) == ["Bad teapot", "Where is my parcel?"]
    assert seller.texts(show="answered") == []
    assert seller.api("get", aspect="smell").status_code == 400
    page = seller.page(aspect="price", kind="", sentiment="\0", listing="9" * 30, page="x").text
    assert "Great value" in page
    assert late not in page
    assert seller.page(listing=ordering.offer("books/book").listing_id).status_code == 404


def test_a_calm_question_turns_unhappy_while_the_order_is_late(seller):
    part = seller.asked("Hello, where is my parcel?")
    seller.asked("Could I have an invoice?")
    seller.wait_a_minute()
    assert seller.texts(sentiment="negative") == []
    with clock_set_to(timezone.now() + timedelta(7)):
        assert seller.texts(sentiment="negative") == ["Hello, where is my parcel?"]
        ship(part, ordering.SHOP, Tracking())
        deliver(part, ordering.SHOP)
        assert seller.texts(sentiment="negative") == []


def test_a_second_message_hides_no_complaint(seller):
    seller.asked("The mug is cracked.", "Hello?")
    seller.wait_a_minute()
    assert seller.texts(sentiment="negative") == ["The mug is cracked.\n\nHello?"]


def test_a_sure_classifier_finds_what_no_keyword_does(seller, monkeypatch):
    seller.asked("My cat could have packed this")
    monkeypatch.setattr("reviews.sentiment.judging.chances", lambda _: np.array([[0.9, 0.1, 0]]))
    seller.wait_a_minute()
    assert len(seller.items(sentiment="negative")) == 1


def test_a_reply_is_published_edited_and_removed_only_by_the_seller(seller):
    review = seller.reviewed((1, "It leaks <b>badly</b>.", 0))
    page = seller.page(kind="review")
    assert "&lt;b&gt;badly" in page.text
    assert Review.objects.get().reply == ""
    draft, form = seller.items()[0]["draft"], PageForm(page, "seen")
    for _click in range(2):
        assert form.send().redirect_chain == [("/seller/mugs/inbox/?kind=review", 302)]
    assert Review.objects.get().reply == draft
    assert seller.items() == []

    PageForm(seller.page(show="answered"), "seen").send({"text": "We have mended the mould."})
    assert Review.objects.get().reply == "We have mended the mould."
    assert "has changed" in form.send({"text": "From a colleague's old page"}).text
    PageForm(seller.page(f"reviews/{review.id}/"), "seen").send({"action": "remove"})
    assert [each["reply"] for each in seller.items()] == [""]


def test_a_double_click_sends_one_message(seller):
    part = seller.asked("Where is my parcel?")
    form = PageForm(seller.page(), "seen")
    for _click in range(2):
        assert "Your message is sent." in form.send({"text": "Soon.\r\nPromise."}).text
    assert [each.text for each in part.messages.filter(role="shop")] == ["Soon.\nPromise."]
    assert on_the_tab(seller.shop) == 0
    assert [each["reply"] for each in seller.items(show="answered")] == ["Soon.\nPromise."]


@pytest.mark.parametrize("change", ["message", "shipping", "edit"])
def test_a_stale_draft_is_caught_and_its_text_kept(seller, change):
    about = seller.reviewed((1, "Bad", 0)) if change == "edit" else seller.asked("Where is it?")
    form = PageForm(seller.page(), "seen")
    {
        "message": lambda: seller.asked("It has just come.", part=about),
        "shipping": lambda: ship(about, ordering.SHOP, Tracking()),
        "edit": lambda: edit(about, "Worse"),
    }[change]()
    assert "Read it, and try again." in form.send({"action": "aside"}).text
    refused = form.send({"text": "My own words"})
    assert "Read it, and try again." in refused.text
    assert len(seller.items()) == 1
    PageForm(refused, "seen").send()
    assert [each["reply"] for each in seller.items(show="answered")] == ["My own words"]


def test_a_refused_reply_keeps_its_text(seller):
    part = seller.asked()
    for number in range(MOST_IN_AN_HOUR):
        send_message(part, ordering.SHOP, f"Note {number}")
    seller.asked("Well?", part=part)
    form = PageForm(seller.page(), "seen")
    assert "Write your reply first." in form.send({"text": " \0"}).text
    for text, reason in (("x" * 4001, "too long"), ("One more", "wait an hour")):
        refused = form.send({"text": text})
        assert reason in refused.text
        assert PageForm(refused, "seen").values["text"] == [text]
    assert part.messages.count() == MOST_IN_AN_HOUR + 1


@pytest.mark.parametrize("kind", ["review", "message"])
def test_needs_no_answer_can_be_undone(seller, kind):
    seller.reviewed((5, "Thanks", 0)) if kind == "review" else seller.asked("Thanks")
    page = PageForm(seller.page(), "seen").send({"action": "aside"})
    assert seller.texts() == []
    assert [each["needs_no_answer"] for each in seller.items(show="answered")] == [True]
    PageForm(page, "/inbox/").send({"action": "back"})
    assert seller.texts() == ["Thanks"]


@pytest.mark.parametrize("step", ["reply", "no-answer"])
def test_an_edited_review_comes_back(seller, step):
    review = seller.reviewed((1, "Bad", 90))

    def answer():
        seen = seller.items(show="all")[0]["seen"]
        return seller.api("post", f"reviews/{review.id}/{step}/", seen=seen, text="Sorry")

    answer()
    assert seller.texts(show="answered") == ["Bad"]
    edit(review, "Worse")
    assert (seller.texts(), seller.texts(show="answered")) == (["Worse"], [])
    assert not answer().json()["is_waiting"]
    assert seller.api("delete", f"reviews/{review.id}/{step}/").json()["is_waiting"]


def test_the_api_answers_only_what_it_has_seen_and_only_its_own(seller):
    number = seller.asked("Hello?").order.number
    item = seller.api("get", f"messages/{number}/").json()
    assert (item["kind"], item["order"], item["review"]) == ("message", number, None)
    path = f"messages/{number}/reply/"
    assert seller.api("post", path, text="Hi").status_code == 400
    assert seller.api("post", path, text="Hi", seen="old").status_code == 409
    assert seller.api("post", path, text="Hi", seen=item["seen"]).json()["reply"] == "Hi"

    review = seller.reviewed((1, "Bad", 0), sku="book", shop="books")
    part = seller.asked("Hello?", part=ordering.order({"books/book": 1}).parts.get())
    for path in (f"reviews/{review.id}/", f"messages/{part.order.number}/", f"reviews/{10**30}/"):
        assert seller.api("get", path).status_code == 404
        assert seller.api("post", f"{path}reply/", text="Hi", seen="x").status_code == 404
        assert seller.api("delete", f"{path}no-answer/").status_code == 404


def test_more_items_take_no_more_queries(seller):
    counts = []
    for more in (1, 4):
        for _ in range(more):
            seller.reviewed((1, "Bad", 0))
            seller.asked("I want a refund")
        seller.wait_a_minute()
        seller.page()
        with counted_queries() as queries:
            seller.page()
        counts.append(len(queries))
    assert counts[0] == counts[1]
