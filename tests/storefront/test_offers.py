"""The product page and its API, for a shopper somewhere."""

import html
import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from activity.models import Event
from catalog.models import Listing, Offer, PriceChange
from reviews.models import Review
from reviews.totals import refresh_totals
from shops.models import Shop
from tests.queries import counted_queries

EAN = "4006381333931"
POST = {"name": "Post", "min_days": 2, "max_days": 4, "countries": ["US"]}


@pytest.fixture
def sell(operator, settings):
    """Adds a shop's kettle to one shared page, and gives the page's path."""
    settings.COUNTRY = "US"

    def sell(shop, price, *rules, shop_fields=None, **columns):
        row = {"sku": 1, "title": "Kettle", "barcode": EAN, "price": price}
        operator.catalog(shop, [row | columns])
        for rule in rules:
            Shop.objects.get(slug=shop).delivery_rules.create(**POST | rule)
        if shop_fields:
            Shop.objects.filter(slug=shop).update(**shop_fields)
        return f"/products/{operator.product_ids(shop)['1']}/"

    return sell


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup)).split())


def rows(page):
    return [words(each) for each in re.findall(r'<li class="offer.*?</li>', page.text, re.S)]


def offers(client, path, **parameters):
    return {
        each["shop"]: each for each in client.get(f"/api/v1{path}", parameters).json()["offers"]
    }


def best(client, path, **parameters):
    found = offers(client, path, **parameters)
    return [shop for shop in found if found[shop]["is_best_offer"]]


def structured(page):
    text = re.search(r'<script type="application/ld\+json">(.*?)</script>', page.text, re.S)[1]
    return json.loads(text)["@graph"]


def test_the_best_offer_is_the_lowest_with_delivery_and_shows_its_terms(sell, client):
    sell("cheap", 18, {"per_order": 700}, list_price=18)
    path = sell(
        "fair",
        20,
        {"per_order": 300},
        {"name": "Express", "per_order": 900, "min_days": 1, "max_days": 1},
        shop_fields={"return_days": 30, "rating_count": 10, "rating_sum": 46},
        list_price=25,
        warranty=24,
        stock=3,
    )
    first, second = rows(client.get(path))
    for text in (
        "Best offer The lowest price with delivery",
        "Fair ★ 4.6 10 shop ratings $23.00$20.00 + $3.00 deliveryWas $25.00, now $20.00",
        "3 left in stock New Delivery: 2–4 working days",
        "Warranty: 24 months Returns within 30 days Faster ($9.00): 1 working day",
    ):
        assert text in first
    assert "$25.00$18.00 + $7.00" in second
    assert not [each for each in ("Best", "Was") if each in second]
    found = offers(client, path)
    assert [
        (each["delivered_price"], each["list_price"], each["is_best_price"], each["is_best_offer"])
        for each in found.values()
    ] == [("25.00", None, True, False), ("23.00", "25.00", False, True)]
    assert found["fair"]["delivery"]["fastest"]["charge"] == "9.00"
    assert found["fair"]["best_offer_reason"] in first


@pytest.mark.parametrize(
    ("rules", "columns", "reach", "text"),
    [
        ([], {}, "not_stated", "Delivery not stated"),
        ([{"countries": ["DE"]}], {}, "does_not_deliver", "Does not deliver to United States"),
        ([{"is_pickup": True, "note": "1 Main St"}], {}, "pickup_only", "Pick-up only"),
        ([{"postcodes": ["10*"]}], {}, "needs_address", "Enter your postcode"),
        ([{"towns": ["Austin"]}], {}, "needs_address", "Enter your town to"),
        ([{"per_order": 1}], {"stock": 0}, "delivers", "Out of stock"),
        ([{"per_order": 1}], {"condition": "used"}, "delivers", "Used"),
    ],
)
def test_a_low_price_alone_does_not_make_the_best_offer(sell, client, rules, columns, reach, text):
    sell("cheap", 5, *rules, **columns)
    path = sell("dear", 50, {"per_order": 500})
    first, second = rows(client.get(path))
    assert ("Best offer" in first, "Dear" in first, text in second) == (True, True, True)
    assert "free" not in second.lower()
    assert ("left out" in first) == (reach != "delivers")
    assert ("new ones come first" in first) == (text == "Used")
    cheap = offers(client, path)["cheap"]
    assert (cheap["delivery"]["reach"], cheap["is_best_offer"]) == (reach, False)
    assert (cheap["delivered_price"] is None) == (reach != "delivers")


def test_a_backorder_is_never_best_but_stock_on_hand_is(sell, client):
    path = sell("a", 5, {}, stock=0)
    Offer.objects.update(availability=Offer.Availability.BACKORDER)
    assert "On back order" in rows(client.get(path))[0]
    assert (best(client, path), offers(client, path)["a"]["availability"]) == ([], "backorder")
    Offer.objects.update(stock=9)
    assert best(client, path) == ["a"]


def test_without_stated_delivery_or_a_new_offer_the_best_says_so(sell, client):
    sell("a", 12, condition="used")
    first, _ = rows(client.get(sell("b", 10, condition="used")))
    assert first.startswith("Best used offer The lowest price before delivery")
    assert "$10.00without delivery" in first


def test_a_best_price_is_best_among_offers_in_the_same_condition(sell, client):
    for shop, price, condition in (("a", 100, "used"), ("b", 500, "new"), ("c", 520, "new")):
        path = sell(shop, price, condition=condition)
    assert [shop for shop, each in offers(client, path).items() if each["is_best_price"]] == ["b"]


@pytest.mark.parametrize(("ratings", "winner"), [(5, "good"), (4, "poor")])
def test_a_cent_does_not_outweigh_a_much_better_rating(sell, client, ratings, winner):
    sell("poor", 20, {}, shop_fields={"verified_count": 50, "verified_sum": 100})
    path = sell(
        "good", 20.01, {}, shop_fields={"verified_count": ratings, "verified_sum": 5 * ratings}
    )
    assert best(client, path) == [winner]
    assert ("Only $0.01 more" in rows(client.get(path))[0]) == (winner == "good")


def test_the_chosen_place_is_kept_and_decides_the_best_offer(sell, client):
    sell("home", 20, {"free_from": 2000, "per_order": 400})
    path = sell("munich", 10, {"countries": ["DE"], "towns": ["München"]})
    assert "with free delivery" in rows(client.get(path))[0]

    answer = client.post("/deliver-to/", {"country": "DE", "next": f"{path}#offers"})
    assert answer.url == f"{path}#offers"
    page = client.get(path)
    assert '<details class="place" open>' in page.text
    assert "Complete your address" in page.text
    assert best(client, path) == []
    assert best(client, path, town="munchen") == ["munich"]

    client.post("/deliver-to/", {"country": "DE", "town": " München|\n"})
    assert "Munich" in rows(client.get(path))[0]
    assert "<bdi>München|</bdi>" in client.get("/").text
    assert best(client, path, country="us") == ["home"]
    client.post("/deliver-to/", {"country": "DE", "town": "Bonn"})
    assert "No shop that has this in stock delivers to you." in client.get(path).text


def test_a_postcode_is_asked_for_where_it_could_raise_the_charge(sell, client):
    path = sell("a", 20, {"per_order": 100}, {"per_order": 900, "postcodes": ["995..999"]})
    assert "may depend on your postcode" in client.get(path).text
    assert offers(client, path)["a"]["delivery"]["missing"] == ["postcode"]
    client.post("/deliver-to/", {"country": "US", "postcode": "٩٩٥٠١"})
    page = client.get(path)
    assert ("$29.00" in rows(page)[0], "may depend" in page.text) == (True, False)


def test_the_headers_link_returns_to_its_page(fresh_process, client):
    link = re.search(r'class="deliver-to" href="([^"]+)', client.get("/search/?q=a&page=1").text)[1]
    back = re.search(r'name="next" value="([^"]+)', client.get(link).text.partition("<main")[2])[1]
    assert html.unescape(back) == "/search/?q=a&page=1"


def test_countries_are_named_in_the_readers_language(fresh_process, client, settings):
    settings.LANGUAGES = [("en", "English"), ("de", "Deutsch")]
    page = client.get("/deliver-to/", headers={"accept-language": "de"}).text
    assert page.index(">Ägypten<") < page.index(">Deutschland<")


@pytest.mark.parametrize(
    "address",
    ["https://shop.invalid/", "//shop.invalid", "/\\shop.invalid", "///shop.invalid", "/a\nb", "x"],
)
def test_the_form_returns_only_to_the_store(fresh_process, client, address):
    assert client.post("/deliver-to/", {"country": "DE", "next": address}).url == "/"


@pytest.mark.parametrize("bad", [{"country": "XX"}, {"town": "a" * 81}, {"postcode": "1\x002"}])
def test_a_bad_place_is_refused_with_a_reason(sell, client, bad):
    answer = client.post("/deliver-to/", {"country": "DE"} | bad)
    assert (answer.status_code, "deliver_to" in answer.cookies) == (400, False)
    assert 'role="alert"' in answer.text
    answer = client.get(f"/api/v1{sell('a', 1)}", bad)
    assert (answer.status_code, list(answer.json())) == (400, list(bad))


def test_odd_cookies_and_parameters_do_no_harm(sell, client):
    path = sell("a", 20, {}, {"postcodes": ["100..200"], "towns": ["Austin"]})
    for odd in ("", "||", "XX|a|b", "US|%00%ff|²²²", "US|<b>|" + "9" * 5000, "9" * 5000):
        client.cookies["deliver_to"] = odd
        page = client.get(path, dict.fromkeys(("offer", "page", "condition"), odd))
        assert "Best offer" in rows(page)[0]
        assert "<bdi><b>" not in page.text


def test_search_engines_get_the_product_and_shops_text_stays_text(sell, operator, client):
    evil = "</script><!--<script>&"
    sell("a", 20, title=f"Kettle {evil}", brand="Brewly", category="Home > Kitchen")
    path = sell("b", 10, stock=0, condition="used", shop_fields={"name": evil})
    operator.load("reviews", [{"shop": "a", "sku": 1, "rating": 4}])
    page = client.get(path, {"offer": "1"})
    product, trail = structured(page)
    assert evil not in page.text
    assert (product["name"], product["gtin"]) == (f"Kettle {evil}", EAN)
    assert product["aggregateRating"]["ratingValue"] == 4
    assert [
        (each["price"], each["availability"], each["itemCondition"], each["seller"]["name"])
        for each in product["offers"]
    ] == [
        ("20.00", "https://schema.org/InStock", "https://schema.org/NewCondition", "A"),
        ("10.00", "https://schema.org/OutOfStock", "https://schema.org/UsedCondition", evil),
    ]
    assert [each["name"] for each in trail["itemListElement"][:2]] == ["Home", "Kitchen"]
    assert product["url"].startswith(f"http://testserver{path}kettle")
    assert f'rel="canonical" href="{product["url"]}"' in page.text
    assert f'og:url" content="{product["url"]}"' in page.text


def test_many_offers_come_a_page_at_a_time(sell, client):
    path, listing = sell("a", 1), Listing.objects.get()
    Offer.objects.bulk_create(
        Offer(shop=listing.shop, listing=listing, price=100 * n) for n in range(2, 26)
    )
    shown, link = [], ""
    while link is not None:
        page = client.get(path + link)
        shown += re.findall(r'"price">\$(\d+)', page.text)
        more = re.search(r'href="([^"#]+)[^>]*>More offers', page.text)
        link = more and more[1]
    assert shown == [str(n) for n in range(1, 26)]


def test_the_page_takes_the_same_few_queries_whatever_its_size(sell, operator, client, sign_in):
    user, now = sign_in(), timezone.now()

    def queries_with(shops):
        for shop in shops:
            path = sell(shop, 20, {"per_order": 100}, {"postcodes": ["10*"]}, category="Home")
            operator.catalog(shop, [{"sku": 2, "title": f"Kettle lid {shop}", "price": 2}])
            review = {"shop": shop, "sku": 1, "rating": 5, "text": "Boils fast"}
            operator.load("reviews", [review | {"customer": user.reference}])
            offer = Offer.objects.get(shop__slug=shop, sku="1")
            Event.objects.create(user=user, listing=offer.listing, kind=0, time=now)
            PriceChange.objects.create(offer=offer, time=now - timedelta(days=9), price=2500)
        client.get(path)
        with counted_queries() as queries:
            page = client.get(path).text
        assert all(each in page for each in ("Boils fast", "<svg viewBox", "Kettle lid"))
        return len(queries)

    assert queries_with("ab") == queries_with("cdefghijklmn") <= 8


def test_all_reviews_can_be_read_by_sentiment(sell, operator, client):
    path = sell("a", 20)
    sell("gone", 20)
    written = [
        {"shop": "a", "sku": 1, "rating": 5 if n % 5 else 1, "text": f"Take {n}", "time": day}
        for n in range(1, 26)
        for day in [f"2025-01-{n:02}"]
    ]
    operator.load("reviews", [*written, {**written[0], "shop": "gone", "text": "Take 99"}])
    Shop.objects.filter(slug="gone").update(status=Shop.Status.SUSPENDED)

    def takes(address):
        return [int(each) for each in re.findall(r"Take (\d+)", client.get(address).text)]

    assert takes(path) == [25, 24, 23, 22, 21, 20]
    shares = re.findall(r"</progress> (\d+)", client.get(path).text)
    assert shares == ["20", "0", "0", "0", "5", "20", "0", "5"]
    link = re.search(r'href="([^"]+)">Read all reviews', client.get(path).text)[1]
    assert takes(link) + takes(f"{link}?page=2") == list(range(25, 0, -1))
    assert takes(f"{link}?sentiment=negative") == [25, 20, 15, 10, 5]
    assert client.get(f"/reviews/{10**30}/").status_code == 404


def test_a_cheaper_back_order_is_explained(sell, client):
    sell("a", 50)
    assert "left out" not in rows(client.get(sell("b", 50)))[0]
    path = sell("c", 30, availability="backorder", stock=0)
    assert "on back order were left out" in rows(client.get(path))[0]


def test_reviews_without_stars_are_accounted_for(sell, operator, client):
    path = sell("a", 50)
    operator.load("reviews", [{"shop": "a", "sku": 1, "rating": 5}])
    assert "without stars" not in client.get(path).text
    operator.load("reviews", [{"shop": "a", "sku": 1, "text": "Fine"}])
    Review.objects.filter(rating=None).update(sentiment=Review.Sentiment.POSITIVE)
    refresh_totals(listing_ids=[Listing.objects.get().id])
    assert "Includes 1 review without stars" in client.get(path).text


def test_a_shops_link_opens_the_page_that_has_its_offer(sell, client):
    for number in range(11):
        path = sell(f"shop{number}", 10 + number)
    page = client.get(path, {"shop": "shop10"})
    (marked,) = re.findall(r'<li class="offer" aria-current.*?</li>', page.text, re.S)
    assert "$20.00" in marked
