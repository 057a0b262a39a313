from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F

from catalog.models import Listing
from core.errors import RefusalError
from reviews.models import Review
from reviews.models.inbox import SetAside
from reviews.models.moderation import Deed
from reviews.writing.limits import MOST_IN_AN_HOUR
from reviews.writing.replies import LONGEST_REPLY, reply_to
from runs.schedule import tick
from shops.models import Shop
from tests.page_forms import PageForm
from tests.processes import at_once
from tests.reviewers import JSON, Person, address, decide, product, public, ratings, stock_shops


@pytest.mark.parametrize("about", ["a/k", "a"])
def test_a_review_is_written_once_then_edited_and_deleted(kettle, about):
    ann = Person()
    assert ann.api.get(f"{address(about)}reviews/mine/").status_code == 404
    first = ann.put(about, 5, "Good", title="Yes")
    assert (first.status_code, first.json()["edited"], ratings(about)) == (201, None, (1, 5))
    assert ann.review(about, 5, "Good", title="Yes")["edited"] is None
    second = ann.put(about, 2, "It broke")
    assert (second.status_code, second.json()["id"]) == (200, first.json()["id"])
    assert second.json()["edited"]
    assert ([each["text"] for each in public(about)], ratings(about)) == (["It broke"], (1, 2))
    ann.delete(about)
    assert (public(about), ratings(about), ann.reviews()) == ([], (0, 0), [])
    assert ann.review(about)["status"] == "published"


def test_the_pages_do_the_same_and_keep_text_as_text(kettle):
    ann = Person()
    browser, path = ann.browser(), f"/reviews/{kettle}/write/"
    assert "You have not written" in browser.get("/reviews/yours/").text
    refused = PageForm(browser.get(path), "text").send({"text": "Kept words"})
    assert "Choose from 1 to 5" in refused.text
    assert "Kept words" in refused.text
    yours = PageForm(refused, "text").send({"rating": 4, "text": "<b>Hot</b>\r\nwater"})
    assert "Your review is published" in yours.text
    assert "&lt;b&gt;Hot" in yours.text
    PageForm(browser.get(path), "text").send({"title": "Later"})
    (review,) = ann.reviews()
    assert (review["rating"], review["title"], review["text"]) == (4, "Later", "<b>Hot</b>\nwater")
    deleting = f"/reviews/delete/{review['id']}/"
    Person().browser().post(deleting)
    assert Person().api.delete(f"/api/v1/reviews/{review['id']}/").status_code == 404
    assert "cannot be undone" in browser.get(deleting).text
    assert "Your review is deleted" in browser.post(deleting, follow=True).text
    assert ann.reviews() == []


def test_strangers_sign_in_first(kettle, client):
    for path in (f"/reviews/{kettle}/write/", "/shops/a/reviews/write/", "/reviews/yours/"):
        assert client.post(path).url.startswith("/accounts/login/")
    assert client.put(f"{address('a')}reviews/mine/", {"rating": 5}, JSON).status_code == 401


@pytest.mark.parametrize(
    "said",
    [{"rating": 0}, {"rating": 4.5}, {"rating": None}, {"text": "x" * 5001}, {"title": "\0"}],
)
def test_bad_input_is_refused(kettle, said):
    assert Person().put("a/k", **said).status_code == 400


def test_what_is_not_public_cannot_be_reviewed_but_a_review_of_it_can_be_deleted(kettle):
    ann = Person()
    review = ann.review("c")
    Shop.objects.filter(slug="c").update(status="suspended")
    assert ann.put("c").status_code == 404
    assert ann.api.put(f"/api/v1/products/{10**30}/reviews/mine/", {}, JSON).status_code < 500
    assert ann.browser().get(f"/reviews/{10**30}/write/").status_code == 404
    assert ann.api.delete(f"/api/v1/reviews/{review['id']}/").status_code == 204


def test_nothing_public_names_the_writer(kettle, client):
    ann = Person()
    ann.review("a/k", 5, "Good")
    for path in (f"/reviews/{kettle}/", f"{address('a/k')}reviews/", f"/products/{kettle}/"):
        text = client.get(path).text
        assert "Good" in text
        assert ann.user.email not in text
        assert ann.user.reference not in text


def test_requests_sent_at_once_leave_one_review(committing_operator):
    stock_shops(committing_operator)
    ann = Person()

    def write(rating):
        return ann.put("a/k", rating).status_code

    assert sorted(at_once(*[partial(write, n) for n in (1, 2, 3, 4)])) == [200, 200, 200, 201]
    assert ratings("a/k") == (1, Review.objects.get().rating)


def test_a_review_goes_to_the_listing_that_was_delivered(kettle):
    ann = Person()
    page = ann.browser().get(ann.receive("b/k").path).text
    assert f"/reviews/{kettle}/write/" in page
    assert "/shops/b/reviews/write/" in page
    review = ann.review("a/k")
    assert (review["shop"], review["is_verified_purchase"]) == ("b", True)
    assert [ann.review(shop)["is_verified_purchase"] for shop in "ab"] == [False, True]


def test_a_later_delivery_verifies_a_review_and_moves_it_from_the_other_shop(kettle):
    ann = Person()
    reply_to(Review.objects.get(id=ann.review("a/k", 2)["id"]), "Sorry, says a")
    SetAside.objects.create(review=Review.objects.get())
    ann.review("b", 4)
    assert Shop.objects.get(slug="b").verified_count == 0
    ann.receive("b/k")
    assert not SetAside.objects.exists()  # it waits for b's answer
    assert {(e["shop"], e["is_verified_purchase"], e["reply"]) for e in ann.reviews()} == {
        ("b", True, "")
    }
    assert Shop.objects.get(slug="b").verified_sum == 4
    counts = Listing.objects.filter(product=kettle).values_list("shop__slug", "rating_count")
    assert dict(counts) == {"a": 0, "b": 1}


def test_after_a_merge_one_review_counts_until_the_merge_is_undone(kettle, operator):
    def list_kettle(barcode, title):
        operator.catalog("e", f"sku,title,price,barcode\nk,{title},21,{barcode}\n")

    list_kettle("5901234123457", "Garden hose")
    ann = Person()
    ann.review("a/k", 1)
    ann.review("e/k", 4)
    list_kettle("4006381333931", "Kettle")
    assert product("e/k") == product("a/k")
    assert (ratings("a/k"), ann.statuses()) == ((1, 4), ["published", "replaced"])
    assert ann.review("a/k", 5)["shop"] == "e"
    assert "only one of your reviews counts" in ann.browser().get("/reviews/yours/").text
    list_kettle("5901234123457", "Garden hose")
    tick()
    assert (ratings("a/k"), ratings("e/k")) == ((1, 1), (1, 5))


def test_writing_is_limited_by_the_hour(kettle, monkeypatch):
    monkeypatch.setitem(MOST_IN_AN_HOUR, "write", 2)
    ann = Person()
    ann.review("a")
    ann.delete("a")
    assert [ann.put("a", n).status_code for n in (1, 2)] == [201, 429]
    Deed.objects.update(time=F("time") - timedelta(minutes=61))
    assert ann.put("a", 2).status_code == 200


def test_a_reply_is_limited_and_needs_a_public_review(kettle):
    written = Person().review("a")
    review = Review.objects.get()
    reply_to(review, " Thanks\r\nagain\0 ")
    assert (review.reply, bool(review.replied)) == ("Thanks\nagain", True)
    with pytest.raises(RefusalError, match="too long"):
        reply_to(review, "x" * (LONGEST_REPLY + 1))
    decide("remove", written)
    with pytest.raises(RefusalError, match="not public"):
        reply_to(review, "Thanks")
    reply_to(review, "")
    assert (review.reply, review.replied) == ("", None)
