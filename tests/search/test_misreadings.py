"""Ordinary words and numbers that look like specifications, in a store of many trades."""

import pytest
from django.utils import timezone

from core.models import Store
from core.store import current_store
from shops.holidays import plan_holiday
from shops.models import Shop
from shops.registration import set_status

MIXED = """sku,title,brand,price,Colour,Storage,Compatible with,Sugar,Material,description
1,iPhone 15,Apple,799,Black,128 GB,,,,
2,iPhone 15 Pro,Apple,999,Black,256 GB,,,,
3,iPhone 15 Pro Max,Apple,1099,Blue,128 GB,,,,
4,iPhone 15 Pro Max (2),Apple,1199,Blue,256 GB,,,,
5,Silicone case,Spigen,19,Black,,iPhone 15,,,
6,Clear case,Spigen,15,,,Galaxy S24,,,
7,Green tea,Leaf,4,,,,,,
8,Tea cup,Kiln,3,Green,,,,,
9,Tea pot,Kiln,24,Green,,,,,
10,Under 12 football shirt,Kick,25,Red,,,,,
11,Football shirt badge,Kick,3,Red,,,,,
12,Tent for up to 4 people,Peak,120,,,,,,
13,Tent peg,Peak,2,,,,,,
14,Europe from 1914 to 1945,Folio,25,,,,,,
15,Cola,Fizz,2,,,,Yes,,
16,Cola light,Fizz,2,,,,No,,
17,Mens leather hiking boots,Peak,90,Brown,,,,,
18,Mens leather hiking gloves,Peak,20,Red,,,,,
19,Dress belt,Loom,30,,,,,Suede,
20,Work belt,Loom,30,,,,,,Made of suede.
"""
FIRST = {
    "iphone 15": "iPhone 15",
    "apple iphone 15 case": "Silicone case",
    "iphone 15 pro max 256gb": "iPhone 15 Pro Max (2)",
    "green tea": "Green tea",
    "under 12 football shirt": "Under 12 football shirt",
    "tent up to 4": "Tent for up to 4 people",
    "europe from 1914 to 1945": "Europe from 1914 to 1945",
}
ONLY = {
    "cola without sugar": ["Cola light"],
    "sugar-free cola": ["Cola light"],
    "cola with sugar": ["Cola"],
    "mens leather hiking boots under 50": ["Mens leather hiking boots"],
    "red mens leather hiking boots": ["Mens leather hiking boots"],
    "suede belt": ["Dress belt", "Work belt"],
}


def test_the_product_that_was_meant_is_found(operator, search):
    operator.catalog("a", MIXED)
    assert {query: search(query)[0] for query in FIRST} == FIRST
    assert {query: search(query) for query in ONLY} == ONLY
    assert search("iphone 16")[0].startswith("iPhone")
    assert search("mens leather hiking boots", sort="price")[0].endswith("boots")


def test_a_phone_is_not_buried_under_its_accessories(operator, search):
    cases = [
        {"sku": n, "title": f"Style {n} case for iPhone 15", "price": 15, "Fits": "iPhone 15"}
        for n in range(30)
    ]
    operator.catalog("a", [*cases, {"sku": "p", "title": "Apple iPhone 15", "price": 799}])
    assert search("iphone 15")[0] == "Apple iPhone 15"


@pytest.mark.parametrize(
    ("currency", "prices", "limits"),
    [
        ("KWD", ("0.50", "40"), ["under 0.750", "under 1.250"]),
        (
            "IQD",
            ("450000", "900000"),
            [
                "أقل من 500 ألف",
                "أقل من ٥٠٠٬٠٠٠",
                "under 0.5 million",
                "بأقل من 500000",
                "500000元以下",
            ],
        ),
        ("EUR", ("1200", "1300"), ["unter 1.250 €", "under 1250,50", "under EUR 1 250"]),
    ],
)
def test_a_price_is_read_as_the_currency_is_written(operator, search, currency, prices, limits):
    Store.objects.update_or_create(id=1, defaults={"currency": currency})
    current_store.forget()
    operator.catalog("a", "sku,title,price\n1,Tea bags,{}\n2,Tea chest,{}\n".format(*prices))
    assert [search(f"tea {limit}") for limit in limits] == [["Tea bags"]] * len(limits)
    assert len(search("tea under £1250")) == 2


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda shop: set_status(shop, Shop.Status.SUSPENDED, "Fakes"),
        lambda shop: plan_holiday(shop, timezone.localdate(), None, ""),
    ],
)
def test_a_brand_that_is_no_longer_sold_finds_nothing(operator, client, withdraw):
    operator.catalog("a", "sku,title,brand,price\n1,Mug,Kiln,5\n")
    operator.catalog("b", "sku,title,brand,price\n1,Watch,Tockwell,5\n")
    operator.train("search")
    withdraw(Shop.objects.get(slug="b"))
    answer = client.get("/api/v1/search/?q=tockwell").json()
    assert (answer["results"], answer["wishes"]) == ([], [])


def test_messy_attributes_do_not_turn_words_into_wishes(operator, client):
    creams = [
        {"title": f"Hand cream {n + 20} g", "Reviews": n + 100, "Tags": f"tooth paste {n}"}
        for n in range(60)
    ]
    others = [
        {"title": "Toothpaste"},
        {"title": "Sunscreen"},
        {"title": "Sunscreen stick"},
        {"title": "Hat", "brand": "Sun"},
        {"title": "Rack", "brand": "Planet Bike"},
        {"title": "Moka pot", "Capacity": "6 cups", "Dishwasher safe": "No"},
        {"title": "24 hour deodorant"},
        {"title": "Roll-on deodorant"},
    ]
    operator.catalog("a", [{"sku": row["title"], "price": 30, **row} for row in creams + others])
    for query in (
        "cream 150g",
        "tooth paste",
        "sun screen",
        "bike",
        "cup",
        "pot no lid",
        "up to 24 hour deodorant",
    ):
        assert client.get("/api/v1/search/", {"q": query}).json()["wishes"] == [], query


def test_a_missing_size_is_named_as_the_products_in_question_name_it(operator, client):
    operator.catalog("a", "sku,title,price,Size,Case size\n1,Shoes,50,9,\n2,Watch,50,,42 mm\n")
    (wish,) = client.get("/api/v1/search/?q=shoes+size+42").json()["wishes"]
    assert (wish["name"], wish["value"], wish["dropped"]) == ("Size", "42", True)


def test_a_list_of_partial_matches_says_so(operator, client):
    operator.catalog("a", MIXED)
    said = {
        q: "These match some" in client.get("/search/", {"q": q}).text
        for q in ("tea tent", "tea cup")
    }
    assert said == {"tea tent": True, "tea cup": False}


def test_accessories_are_found_when_asked_for_and_otherwise_follow(operator, search):
    laptops = [{"title": f"Nova {n} laptop", "category": "Laptops"} for n in range(12)]
    sleeve = {"title": "Felt laptop sleeve", "category": "Sleeves", "Type": "Sleeve"}
    rows = [{"sku": row["title"], "price": 500, "Colour": "Black", **row} for row in laptops]
    operator.catalog("a", [*rows, {"sku": "s", "price": 20, "Colour": "Black", **sleeve}])
    assert search("laptop sleeve") == search("sleeve for laptop") == [sleeve["title"]]
    assert search("black laptop", sort="price")[-1] == sleeve["title"]
    assert sleeve["title"] not in search("laptop under 600")


def test_a_shops_own_numbers_do_not_outrank_or_hide_words(operator, search):
    operator.catalog(
        "a",
        "sku,title,price\n1,Power bank 20000 mAh,9\n20000,Dog lead,9\n2,Black PS5 controller,9\n"
        "PS5-BLACK,Cat bed,9\n3,GeForce RTX 4070 card,9\nRTX4070-BRK,Bracket,9\n",
    )
    assert search("20000") == ["Power bank 20000 mAh"]
    assert sorted(search("ps5-black")) == ["Black PS5 controller", "Cat bed"]
    assert search("rtx4070")[0] == "GeForce RTX 4070 card"


def test_a_word_is_no_typo_because_one_shop_lacks_it(operator, client):
    operator.catalog("a", "sku,title,price\n1,Milk jug,9\n")
    operator.catalog("b", "sku,title,price\n1,Coffee mug,9\n")
    found = [client.get("/shops/a/", {"q": query}).context["total"] for query in ("mug", "jugg")]
    assert found == [0, 1]


@pytest.mark.parametrize(("price", "shown"), [(350, ["350.00"]), (450, [])])
def test_a_price_shown_for_a_condition_is_of_that_condition(operator, client, price, shown):
    phone = {"sku": 1, "title": "Phone", "barcode": "4006381333931"}
    operator.catalog("a", [{**phone, "price": 400}])
    operator.catalog("b", [{**phone, "price": price, "condition": "refurbished"}])

    def prices(**more):
        answer = client.get("/api/v1/search/", {"spec": "Condition:Refurbished", **more}).json()
        return [each["price"] for each in answer["results"]]

    assert (prices(), prices(shop="a")) == (shown, [])
