from datetime import timedelta
from itertools import combinations

import numpy as np
import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from marketplace.demo.clock import clock_set_to
from reviews.inbox.alerts.turning import LEVEL, WINDOWS, chance_of, find_turn
from reviews.models import Review
from tests.page_forms import PageForm

SLOW, GOOD = "The delivery was very slow.", "Excellent quality."


@pytest.fixture
def later(seller, django_capture_on_commit_callbacks):
    def later(**time):
        now = timezone.now() + timedelta(**time)
        with clock_set_to(now), django_capture_on_commit_callbacks(execute=True):
            seller.wait_a_minute()

    return later


def turn(seller, sku="mug", days_ago=0, bad=5):
    good = [(5, GOOD, days_ago + 10 + each) for each in range(30)]
    seller.reviewed(*good, *[(1, SLOW, days_ago)] * bad, sku=sku)


def alerts(seller):
    return seller.api("get", "alerts/").json()["results"]


def totals(trend):
    return {
        each["aspect"]: [
            sum(period[name] for period in each["periods"]) for name in ("negative", "positive")
        ]
        for each in trend["series"]
    }


def test_trends_count_by_aspect_and_quote_the_complaints(seller):
    assert "Trends show here" in seller.page("trends/").text
    seller.reviewed((1, SLOW, 1000), (2, SLOW, 1001), (5, GOOD, 1100), (1, "Long before", 1500))
    seller.reviewed((1, "Far too expensive.", 1002), sku="pot")
    seller.reviewed((1, SLOW, 1000), sku="book", shop="books")
    trend = seller.api("get", "trends/").json()
    found = totals(trend)
    assert (found[None], found["delivery"], found["quality"]) == ([3, 1], [2, 0], [0, 1])
    mug, teapot = trend["troubles"]
    assert (mug["title"], mug["complaining"], mug["reviews"]) == ("Mug", 2, 3)
    assert mug["complaints"] == [{"aspect": "delivery", "count": 2, "quotes": [SLOW]}]
    assert teapot["complaints"][0]["aspect"] == "price"

    weeks = seller.api("get", "trends/", listing=seller.listing("mug"), by="week").json()
    assert totals(weeks)[None] == [2, 0]
    assert weeks["series"][0]["periods"][-1]["negative"] >= 1
    page = seller.page(f"trends/{seller.listing('pot')}/").text
    assert "Far too expensive" in page
    assert SLOW not in page
    assert page.count('<th scope="row">') == 2 * 12


def test_a_large_trend_is_counted_ahead_and_never_quotes_a_removed_review(
    seller, later, monkeypatch
):
    monkeypatch.setattr("reviews.inbox.trends.storing.MOST_COUNTED_LIVE", 1)
    review = seller.reviewed((5, GOOD, 1), (5, GOOD, 1), (1, SLOW, 0))
    live = seller.api("get", "trends/").json()
    later(minutes=1)
    stored = seller.api("get", "trends/").json()
    assert stored["counted"]
    assert stored | {"counted": None} == live
    Review.objects.filter(id=review.id).update(status=Review.Status.REMOVED)
    assert SLOW not in seller.page("trends/").text
    later(hours=2)
    assert totals(seller.api("get", "trends/").json())[None] == [0, 2]


def test_a_turn_is_shown_mailed_once_and_dismissed(seller, later, mailoutbox):
    turn(seller, bad=2)
    later(minutes=1)
    assert alerts(seller) == []
    seller.reviewed(*[(1, SLOW, 0)] * 3)
    later(minutes=2)
    assert [(each["title"], each["aspect"]) for each in alerts(seller)] == [("Mug", "delivery")]
    (letter,) = mailoutbox
    assert "5 of the latest 5, against 0 of the 30" in letter.body
    assert "Delivery" in letter.body

    page = seller.page()
    assert "turned for the worse" in page.text
    assert "turned for the worse" not in PageForm(page, "/dismiss/").send().text
    seller.reviewed(*[(1, SLOW, 0)] * 5)
    later(days=1)
    assert (alerts(seller), len(mailoutbox)) == ([], 1)


@pytest.mark.parametrize("days_ago", [20, 400])
def test_old_history_raises_nothing(seller, later, mailoutbox, days_ago):
    turn(seller, days_ago=days_ago)
    later(minutes=1)
    assert (alerts(seller), mailoutbox) == ([], [])


def test_several_turns_share_a_letter_and_the_next_waits_an_hour(seller, later, mailoutbox):
    seller.operator.catalog("mugs", "sku,title,price\njug,Jug,5\n")
    turn(seller)
    turn(seller, "pot")
    later(minutes=1)
    turn(seller, "jug")
    later(minutes=2)
    assert len(alerts(seller)) == 3
    assert ["2 products" in each.subject for each in mailoutbox] == [True]
    later(hours=2)
    assert ["Jug" in each.body for each in mailoutbox] == [False, True]
    assert seller.api("delete", f"alerts/{seller.listing('jug')}/").status_code == 204
    assert len(alerts(seller)) == 2


def test_an_alert_goes_when_the_reviews_behind_it_are_removed(seller, later):
    turn(seller)
    later(minutes=1)
    later(hours=2)
    assert len(alerts(seller)) == 1
    Review.objects.filter(rating=1).update(status=Review.Status.REMOVED)
    later(hours=4)
    assert alerts(seller) == []


LOTS = st.lists(st.integers(0, 2), min_size=1, max_size=5)


@given(LOTS, LOTS)
def test_the_chance_is_that_of_every_possible_draw(recent, earlier):
    draws = [sum(each) <= sum(recent) for each in combinations(recent + earlier, len(recent))]
    counts = (np.bincount(each, minlength=3) for each in (recent, earlier))
    assert chance_of(*counts) == pytest.approx(np.mean(draws))


def test_steady_streams_stay_within_the_stated_rate_of_false_alarms():
    streams = np.random.default_rng(0).choice(3, (4000, 200), p=(0.2, 0.15, 0.65))

    def alarms(level):
        return sum(find_turn(each, np.zeros(200), level) is not None for each in streams)

    assert alarms(LEVEL) <= len(streams) * len(WINDOWS) * LEVEL < alarms(0.05)


def test_a_slide_from_good_to_middling_is_a_turn_but_a_bad_start_is_not():
    assert find_turn(np.array([1] * 5 + [2] * 30), np.zeros(35))
    assert not find_turn(np.array([0] * 5 + [2]), np.zeros(6))
