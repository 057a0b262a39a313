import re

import pytest

from catalog.models import Listing, Offer
from tests.queries import counted_queries

COLOURS = ["Red", "Green", "Blue", "Black", "White", "Pink"]


@pytest.fixture
def sell(operator):
    """Puts a shop's variants on one shared page, and gives the page's path."""

    def sell(shop, *variants, pictures=()):
        row = {"sku": 1, "title": f"Shirt by {shop}", "barcode": "4006381333931"}
        operator.catalog(shop, [{**row, "price": ""}])
        listing = Listing.objects.get(shop__slug=shop)
        Listing.objects.filter(id=listing.id).update(pictures=list(pictures))
        Offer.objects.bulk_create(
            Offer(shop=listing.shop, listing=listing, **each) for each in variants
        )
        return f"/products/{listing.product_id}/"

    return sell


def prices(page):
    return re.findall(r'"price">([^<]+)', page.text)


def test_a_best_price_needs_another_shops_like_offer(sell, client):
    sell(
        "a",
        {"options": {"Storage": "64GB"}, "price": 100},
        {"options": {"Storage": "64GB"}, "price": 110},
        {"options": {"Storage": "128GB"}, "price": 300},
    )
    path = sell("b", {"options": {"storage": "128 GB"}, "price": 200})
    offers = client.get(f"/api/v1{path}").json()["offers"]
    assert [(each["price"], each["options"]) for each in offers if each["is_best_price"]] == [
        ("2.00", {"storage": "128 GB"})
    ]
    best = [(each["price"], each["variant"]) for each in offers if each["is_best_offer"]]
    assert best == [("1.00", 1), ("2.00", 2)]


def test_each_offer_has_its_shops_title_and_pictures(sell, client):
    cover, back, rivals, red = (letter * 32 for letter in "abcd")
    sell("a", {"price": 100}, pictures=[cover, back])
    path = sell("b", {"price": 200, "title": "Red shirt", "picture": red}, pictures=[rivals])
    product = client.get(f"/api/v1{path}").json()
    assert [(each["title"], each["picture"]) for each in product["offers"]] == [
        ("Shirt by a", f"/pictures/{cover}-large.jpg"),
        ("Red shirt", f"/pictures/{red}-large.jpg"),
    ]
    for query, gallery in (("", [cover, back]), (product["offers"][1]["id"], [red, rivals])):
        page = client.get(path, {"offer": query}).text
        assert re.findall(r'src="/pictures/(\w{32})-large', page) == gallery


def test_sixty_variants_show_one_at_a_time_and_every_shop(sell, client, monkeypatch):
    monkeypatch.setattr("core.refreshing.time", type("Stopped", (), {"monotonic": lambda: 0}))
    for shop, extra, sizes in (("a", 0, range(36, 46)), ("b", 1, range(36, 46)), ("c", 2, [45])):
        path = sell(
            shop,
            *(
                {"options": {"Colour": colour, "Size": str(size)}, "price": size * 100 + extra}
                for colour in COLOURS
                for size in sizes
            ),
        )
    page = client.get(path)
    assert prices(page) == ["$36.00", "$36.01", "$45.02"]
    assert "60 variants" in page.text
    for value in ("Blue", "45"):
        link = re.search(rf'href="(\?offer=\d+)[^>]*>{value}<', page.text)[1]
        with counted_queries() as queries:
            page = client.get(path + link)
    assert len(queries) <= 8
    assert set(re.search("3 offers for <bdi>([^<]+)", page.text)[1].split(" / ")) == {"Blue", "45"}
    assert prices(page) == ["$45.00", "$45.01", "$45.02"]


def test_two_variants_have_a_picker_and_their_own_offers_and_pictures(sell, client):
    red, blue = "a" * 32, "b" * 32
    path = sell(
        "a",
        {"options": {"Colour": "Red"}, "price": 200, "picture": red},
        {"options": {"Colour": "Blue"}, "price": 100, "picture": blue, "stock": 0},
    )
    page = client.get(path)
    assert (prices(page), f"{red}-large" in page.text) == (["$2.00"], True)
    link = re.search(r'href="(\?offer=\d+)[^>]*sold-out">Blue<', page.text)[1]
    page = client.get(path + link)
    assert (prices(page), f"{red}-large" in page.text) == (["$1.00"], False)
    assert "No shop has this in stock" in page.text


def test_a_variant_that_no_picker_leads_to_is_listed(sell, client):
    path = sell("a", {"price": 100}, {"options": {"Pack": "Gift box"}, "price": 200})
    link = re.search(r'href="(\?offer=\d+)[^>]*>Gift box<', client.get(path).text)[1]
    assert prices(client.get(path + link)) == ["$2.00"]


@pytest.mark.parametrize(
    ("query", "price"),
    [
        ("spec=Size:XL&spec=Colour:Red", "$3.00"),
        ("spec=size:extra+large&spec=Farbe:rot&spec=Fit:Slim", "$3.00"),
        ("spec=Size:XL", "$2.00"),
        ("spec=Size:XXL&spec=&spec=:&spec=%00&shop=nobody", "$1.00"),
        ("shop=b", "$4.00"),
        ("shop=b&spec=Size:XL", "$5.00"),
    ],
)
def test_the_variant_that_was_searched_for_opens(sell, client, query, price):
    def shirt(size, colour, price):
        return {"options": {"Size": size, "Color": colour}, "price": price}

    sell("a", shirt("S", "Red", 100), shirt("XL", "Blue", 200), shirt("XL", "Red", 300))
    path = sell("b", shirt("M", "Red", 400), shirt("XL", "Green", 500))
    assert prices(client.get(f"{path}?{query}"))[0] == price
