"""Drafts fit the sentiment and the topic, and say only what is true of the order."""

from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import User
from core.locales import day
from marketplace.demo.clock import clock_set_to
from orders.handling import credits, returns
from orders.handling.steps import Tracking, deliver, ship
from orders.models import Channel, Order, Refund
from orders.money.refunds import mark_refund_sent
from reviews.inbox.drafts.languages import language_for
from reviews.inbox.topics import Topic, topics_of
from reviews.models import Review
from tests.ordering import OPERATOR, SHOP, SHOPPER, order, paid_order


def draft(seller):
    seller.wait_a_minute()
    (item,) = seller.items()
    return item["draft"]


def delivered(**buyer):
    part = paid_order({"mugs/mug": 2}, **buyer).parts.get()
    ship(part, SHOP, Tracking("Swift", "ZX81"))
    deliver(part, SHOP)
    return part


def test_the_answer_about_a_parcel_follows_the_order(seller):
    part = seller.asked("When will it arrive?")
    assert "Hello Test Shopper,\n" in draft(seller)
    assert "has not been sent yet. It is expected by" in draft(seller)
    assert "sorry" not in draft(seller)
    ship(part, SHOP, Tracking("Swift", "ZX81", "https://swift.invalid/ZX81"))
    assert f"We sent your order on {day(part.shipped, 'long')}. The carrier is Swift." in draft(
        seller
    )
    assert "number is ZX81. You can follow it here: https://swift.invalid/ZX81\n" in draft(seller)
    with clock_set_to(timezone.now() + timedelta(7)):
        assert "sorry for the delay" in draft(seller)
        deliver(part, SHOP)
        assert f"was delivered on {day(part.delivered, 'long')}" in draft(seller)
        assert "delay" not in draft(seller)


def test_the_answer_about_a_fault_follows_the_return_and_promises_no_refund(seller):
    part = seller.asked("One mug is cracked. I want my money back.", part=delivered())
    last_day = day(timezone.localdate() + timedelta(14), "long")
    assert "damage or fault" in draft(seller)
    assert f"ask for a return on your order's page until {last_day}" in draft(seller)
    with clock_set_to(timezone.now() + timedelta(15)):
        assert f"ended on {last_day}" in draft(seller)
    one = {part.lines.get().id: 1}
    asked = returns.request_return(part, SHOPPER, one, "Cracked")
    assert "have not decided" in draft(seller)
    returns.approve_return(asked, SHOP)
    assert "approved your return" in draft(seller)
    assert "refund" not in draft(seller)
    credits.refund(part, SHOP, credits.Credit(one), key="1")
    assert "$10.00 has been agreed, and the store has yet to send it" in draft(seller)
    mark_refund_sent(Refund.objects.get(), OPERATOR, channel=Channel.BANK)
    assert "A refund of $10.00 has been sent" in draft(seller)


def test_asking_after_a_refund_is_not_asking_after_the_parcel(seller):
    seller.asked("I have not received my refund", part=delivered())
    assert "for the trouble. No refund has been recorded" in draft(seller)
    assert "delivered" not in draft(seller)


def test_asking_for_a_refund_of_a_missing_parcel_is_asking_after_the_parcel(seller):
    seller.asked("My parcel never arrived and I want a refund", part=delivered())
    assert "has not reached you. Our records show that your order was delivered" in draft(seller)
    assert "refund" not in draft(seller)


def test_a_late_order_that_came_broken_gets_both_apologies(seller):
    ship(seller.asked("It came broken."), SHOP, Tracking())
    with clock_set_to(timezone.now() + timedelta(7)):
        assert "damage or fault" in draft(seller)
        assert "sorry for the delay" in draft(seller)


@pytest.mark.parametrize(
    ("text", "sentiment"),
    [
        ("Got it, thank you so much! Ann", "positive"),
        ("شكرا جزيلا لكم", "positive"),
        ("Excellent quality, my daughter uses it daily", "positive"),
        ("I ordered red and you sent blue. Thanks, Ann", "neutral"),
        ("I'd like it gift wrapped, thanks", "neutral"),
        ("My son would love it before Friday", "neutral"),
        ("Not so great", "neutral"),
        ("Thanks, it is empty", "neutral"),
        ("العلبة فارغة، شكرا", "neutral"),
        ("There's a hole in the sleeve, thanks", "negative"),
    ],
)
def test_a_polite_word_does_not_make_a_message_praise(seller, text, sentiment):
    seller.asked(text, part=delivered())
    seller.wait_a_minute()
    assert seller.items()[0]["sentiment"] == sentiment


def test_a_store_of_good_reviews_takes_no_unknown_words_for_praise(seller):
    seller.reviewed(*[(5, "Love it", 99)] * 100, *[(1, "Bad", 99)] * 3, *[(5, "Fine", 99)] * 100)
    seller.operator.train("sentiment")
    seller.asked("Le colis est vide", part=delivered())
    assert "kind message" not in draft(seller)


def test_a_cancelled_cash_order_is_owed_no_refund(seller):
    part = seller.asked("Please cancel this", part=order({"mugs/mug": 1}).parts.get())
    assert "you can cancel it on your order's page" in draft(seller)
    credits.cancel(part, SHOP)
    assert "has been cancelled" in draft(seller)
    assert "refund" not in draft(seller)


@pytest.mark.parametrize(
    ("stars", "text", "said", "unsaid"),
    [
        (5, "Fast delivery. My old mug was broken.", "delivery went well", "damage"),
        (1, "The delivery was very slow.", "trouble with the delivery", "return"),
        (1, "It arrived cracked.", "within 14 days of delivery", "refund"),
        (1, "I sent it back and never received my refund.", "sorry", "not reached you"),
        (1, "The stain does not come out, and it lost its shape.", "sorry", "not reached you"),
        (1, "I wrote twice and have not received any reply.", "sorry", "not reached you"),
        (1, "It never came.", "not reached you", "return"),
        (3, "A mug.", "anything better", "sorry"),
        (1, "", "disappointed", "glad"),
    ],
)
def test_a_reply_fits_the_review(seller, stars, text, said, unsaid):
    seller.reviewed((stars, text, 0))
    assert said in draft(seller)
    assert unsaid not in draft(seller)


def test_nothing_of_a_reviewer_or_their_order_shows(seller):
    user = User.objects.create_user("secret@example.com", None)
    part = delivered(user=user)
    review = seller.reviewed((1, "It arrived cracked and late.", 0))
    Review.objects.update(user=user, is_verified=True)
    assert "we can talk in private" in draft(seller)
    shown = seller.page().text + seller.page(f"reviews/{review.id}/").text + seller.api("get").text
    for private in (part.order.number, "ZX81", "Test Shopper", user.email, user.reference):
        assert private not in shown


def test_a_draft_is_in_the_shoppers_language_not_the_sellers(seller):
    part = seller.asked("OK?")
    ship(part, SHOP, Tracking())
    english = draft(seller)
    seller.program.cookies["django_language"] = "ar"
    assert draft(seller) == english
    Order.objects.update(language="ar")
    assert seller.items()[0]["language"] == "ar"
    assert draft(seller) != english
    seller.asked("Sorry, I would rather write in English.", part=part)
    seller.reviewed((1, "وصل الكوب مكسورًا", 0))
    assert [each["language"] for each in seller.items()] == ["ar", "en"]


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("Where’s my order", "WHERE"),
        ("It still hasn't arrived", "NOT_RECEIVED"),
        ("Nothing was broken, thanks", "THANKS"),
        ("I don't want to cancel", ""),
        ("It doesn't work", "FAULTY"),
        ("Thanks, but it is blue", "THANKS QUESTION"),
        ("I haven't received a tracking number", "WHERE"),
        ("No refund yet", "REFUND"),
        ("The refund still hasn't arrived", "STILL_OWED REFUND"),
        ("لم يصلني مبلغ الاسترداد", "STILL_OWED REFUND"),
        ("It came without a scratch", ""),
        ("My e-mail address has changed", ""),
        ("أين طلبي؟", "WHERE QUESTION"),
        ("وصل مكسورًا وأريد الإرجاع", "FAULTY RETURN"),
    ],
)
def test_topics(text, topics):
    assert topics_of(text) == {Topic[each] for each in topics.split()}


@given(st.text())
def test_any_text_gets_a_language_and_hides_no_topic_after_it(text):
    assert language_for(text) in ("en", "ar")
    assert Topic.FAULTY in topics_of(f"{text}. It is broken")
