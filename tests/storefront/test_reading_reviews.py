import re
from html import unescape
from urllib.parse import quote

import pytest
from django.utils import timezone

from reviews.models import Review
from reviews.totals import refresh_totals
from shops.models import Shop
from tests.queries import counted_queries

WRITTEN = {
    "1": (5, "Great kettle, but delivery took a month."),
    "2": (5, "Fast delivery. Very well made."),
    "3": (1, "The lid broke. The parcel arrived late."),
    "4": (4.5, "It arrived on time."),
    "5": (2, "Overpriced <b>tin</b>."),
    "6": (3, ""),
}


@pytest.fixture
def kettle(operator):
    """Two shops sell it. The same reviews are written of it, by turns, and of shop a itself."""
    for shop in "ab":
        operator.catalog(shop, "sku,title,price,barcode\nk,Kettle,20,4006381333931\n")
    rows = [
        {"id": id_, "rating": stars, "text": text, "time": f"2025-01-0{id_}", **subject}
        for id_, (stars, text) in WRITTEN.items()
        for subject in ({"shop": "ab"[int(id_) % 2], "sku": "k"}, {"shop": "a", "sku": ""})
    ]
    operator.load("reviews", [row | {"customer": f"writer {row['id']}"} for row in rows])
    return operator.product_ids("a")["k"]


@pytest.fixture(params=["product", "shop"])
def addresses(request, kettle):
    """Of the page of all reviews, and of the API."""
    if request.param == "shop":
        return "/shops/a/reviews/", "/api/v1/shops/a/reviews/"
    return f"/reviews/{kettle}/", f"/api/v1/products/{kettle}/reviews/"


def change(id_, **values):
    reviews = Review.objects.filter(external_id=id_)
    reviews.update(**values)
    refresh_totals(
        listing_ids={each.listing_id for each in reviews if each.listing_id},
        shop_ids={each.shop_id for each in reviews},
    )


def names(ids):
    known = dict(Review.objects.values_list("id", "external_id"))
    return "".join(known[int(each)] for each in ids)


def listed(page):
    return names(re.findall(r'<li id="review-(\d+)"', page.text))


def quotes(page):
    return re.findall(r"<q [^>]*>(.*?)</q>", page.text)


def test_the_summary_counts_and_quotes_every_listing(kettle, addresses, client):
    for address in (f"/products/{kettle}/", addresses[0]):
        page = client.get(address)
        assert re.findall(r"</progress> (\d+)", page.text) == list("30111312")
        assert quotes(page) == [
            *("Very well made.", "The lid broke.", "Overpriced &lt;b&gt;tin&lt;/b&gt;."),
            *("It arrived on time.", "The parcel arrived late."),
        ]
        assert listed(page) == "54321"
        link = re.search(r'href="([^"]+)"[^>]*>2 negative', page.text)[1]
        assert listed(client.get(unescape(link))) == "31"
    summary = client.get(addresses[1], {"stars": 1}).json()["summary"]
    assert summary["stars"] == {"5": 3, "4": 0, "3": 1, "2": 1, "1": 1}
    assert summary["sentiments"] == {"positive": 3, "neutral": 1, "negative": 2}
    last = summary["aspects"][-1]
    assert names([last.pop("review")]) == "3"
    assert list(last.values()) == ["delivery", "negative", 2, "The parcel arrived late."]


def test_verified_and_then_helpful_reviews_are_quoted_first(addresses, client):
    change("2", helpful=3)
    change("1", helpful=1)
    assert quotes(client.get(addresses[0]))[-2:] == ["Fast delivery.", "delivery took a month."]
    change("3", is_verified=True)
    assert quotes(client.get(addresses[0]))[-1] == "The parcel arrived late."


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("stars=5", "421"),
        ("sentiment=negative", "53"),
        ("aspect=delivery", "4321"),
        ("aspect=delivery&sentiment=negative", "31"),
        ("aspect=delivery&sentiment=negative&stars=5", "1"),
        ("aspect=quality&sentiment=negative", "3"),
        ("aspect=service", ""),
        ("verified=true", "2"),
        ("stars=5&order=helpful", "124"),
        ("stars=1&aspect=&sentiment=&order=newest", "3"),
    ],
)
def test_filters_combine_alike_on_the_page_and_in_the_api(addresses, client, query, expected):
    change("2", is_verified=True)
    change("1", helpful=2)
    page, api = (client.get(f"{each}?{query}") for each in addresses)
    assert listed(page) == names(each["id"] for each in api.json()["results"]) == expected
    assert api.json()["count"] == len(expected)


def test_the_page_passes_over_a_bad_filter_and_the_api_refuses_it(addresses, client):
    for bad in ("stars=9", "stars=x", "aspect=%00", "order=worst", "verified=perhaps"):
        page, api = (client.get(f"{each}?sentiment=negative&{bad}") for each in addresses)
        assert listed(page) == "53"
        assert (api.status_code, list(api.json())) == (400, [bad.partition("=")[0]])


def test_the_page_marks_the_words_and_accounts_for_bare_ratings(addresses, client):
    page = client.get(addresses[0], {"aspect": "price"}).text
    assert "<mark>Overpriced &lt;b&gt;tin&lt;/b&gt;.</mark>" in page
    assert "1 rating has no text" in client.get(addresses[0], {"stars": 3}).text


@pytest.mark.parametrize("status", [Review.Status.HELD, Review.Status.REMOVED])
def test_only_published_reviews_are_shown_counted_or_quoted(kettle, addresses, client, status):
    change("3", status=status)
    for address in (f"/products/{kettle}/", *addresses):
        text = client.get(address).text
        assert "lid broke" not in text
        assert "delivery took a month" in text
    assert client.get(addresses[1]).json()["summary"]["stars"]["1"] == 0


def test_a_suspended_shops_listing_takes_its_reviews_along(kettle, client):
    Shop.objects.filter(slug="b").update(status=Shop.Status.SUSPENDED)
    page = client.get(f"/products/{kettle}/")
    assert (listed(page), quotes(page)) == ("42", ["Very well made.", "It arrived on time."])


def test_words_that_were_edited_away_are_not_quoted_while_they_wait(kettle, addresses, client):
    change("3", text="Mended.", is_read=False, edited=timezone.now())
    for address in (f"/products/{kettle}/", *addresses):
        assert "lid broke" not in client.get(address).text
    assert client.get(addresses[0]).text.count("<span>Edited ") == 1


def test_a_review_shows_its_source_and_the_shops_reply(addresses, client):
    change("5", source="Instagram", reply="Sorry <3", replied=timezone.now(), helpful=2)
    page = client.get(addresses[0]).text
    assert re.search("[Ff]rom Instagram", page.partition('class="review-list"')[2])
    assert re.search(r"tin&lt;/b&gt;.</q> <span[^>]*>From Instagram<", page)
    assert all(each in page for each in ("Reply from", "Sorry &lt;3", "2 people found this"))
    review = client.get(addresses[1], {"stars": 2}).json()["results"][0]
    assert (review["origin"], review["reply"], review["helpful"]) == ("Instagram", "Sorry <3", 2)
    assert review["sentiment"] == review["aspects"][0]["sentiment"] == "negative"
    assert "writer 5" not in page + str(review)


def test_line_breaks_cannot_push_other_reviews_out_of_sight(kettle, client):
    flood = "Top" + "\n " * 500 + "\nx" * 500
    change("5", text=flood, reply=flood)
    page = client.get(f"/products/{kettle}/").text
    shown = re.findall(r">(Top\n\nx[^<]*)<", page)
    assert [(each.count("\n"), each.count("x")) for each in shown] == [(40, 500)] * 2


def test_a_guest_is_led_to_sign_in_and_back(kettle, client):
    page = client.get(f"/products/{kettle}/").text
    for label in ("Write a review", "Helpful", "Report"):
        link = re.search(rf'href="([^"]+)"[^>]*>{label}<', page)[1]
        assert client.get(link).url == f"/accounts/login/?next={quote(link)}"


def test_a_product_without_reviews_invites_the_first(operator, client):
    operator.catalog("a", "sku,title,price\nm,Mug,5\n")
    mug = operator.product_ids("a")["m"]
    for address in (f"/products/{mug}/", f"/reviews/{mug}/", "/shops/a/reviews/"):
        page = client.get(address).text
        assert "Write a review" in page
        assert "<progress" not in page


def test_a_member_edits_their_own_review_and_votes_on_the_others(
    kettle, addresses, client, sign_in
):
    sign_in(customer="writer 1")
    for address in (f"/products/{kettle}/", addresses[0], f"{addresses[0]}?aspect=delivery"):
        client.get(address)
        with counted_queries() as queries:
            page = client.get(address)
        assert len(queries) <= 8
        assert page.text.count("Edit your review") == 1
        assert page.text.count(">Helpful</button>") == len(listed(page)) - 1


def test_the_helpful_button_counts_shows_its_state_and_moves_the_quote(kettle, client, sign_in):
    sign_in()
    review = Review.objects.get(external_id="1", listing__isnull=False)

    def press():
        page = client.get(f"/products/{kettle}/").text
        form = page[page.index(f'id="review-{review.id}"') :]
        action, back = re.search(r'action="([^"]+)".*?name="next" value="([^"]+)"', form).groups()
        assert client.post(action, {"next": back}).url == back
        page = client.get(back)
        return page.text.count('aria-pressed="true">Helpful'), quotes(page)[-1]

    assert press() == (1, "delivery took a month.")
    assert press() == (0, "The parcel arrived late.")
