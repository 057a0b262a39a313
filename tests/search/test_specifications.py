"""Loose specifications. Nothing here is known to the code: all is learned from these rows."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from search import upkeep

LAPTOPS = """sku,title,brand,category,price,Memory (GB),Storage,Processor,Colour,Touchscreen,Screen
a,Aero,HP,Laptops,450,8,256GB SSD,Core i5 11th Gen,White,No,14 inch
b,Bolt,HP,Laptops,900,32,1024 GB SSD,Core i7 12th Gen,Grey,Yes,15.6 inch
c,Cirrus,Dell,Laptops,480,8,32 GB eMMC,Core i5 12th Gen,Black,No,15.6 inch
d,Drift,Dell,Laptops,1500,16,512GB SSD + 1TB HDD,Ryzen 5,Black,No,17.3 inch
e,Ember,Apple,Laptops,1200,16,256 GB SSD,M2,Gray,No,13.6 inch
"""
OTHERS = """sku,title,brand,category,price,Colour,description
j,Apple juice,Orchard,Drinks,3,,
k,Apple juice with pear,Grove,Drinks,4,,
m,Mug,Kiln,Kitchen,9,Purple,
p,Black pepper,Mill,Kitchen,5,,
s,Air Max 90,Stride,Shoes,120,,
"""


@pytest.fixture(params=["stored", "overlay", "updated by the import"])
def store(request, operator, monkeypatch):
    operator.catalog("other", OTHERS)
    if request.param != "stored":
        operator.train("search")
    if request.param == "updated by the import":
        monkeypatch.setattr(upkeep, "MOST_CHANGES", 1)
    operator.catalog("a", LAPTOPS)
    if request.param == "stored":
        operator.train("search")


@pytest.fixture
def ask(client):
    def ask(query):
        answer = client.get("/api/v1/search/", {"q": query}).json()
        wishes = {f"{each['name']}: {each['value']}": each for each in answer["wishes"]}
        return [each["title"] for each in answer["results"]], wishes

    return ask


MEANINGS = {
    "memory 32GB": "Bolt",
    "32 gb memory": "Bolt",
    "MEMORY:32": "Bolt",
    "storage 32gb": "Cirrus",
    "8 GB memory core i5 gen 11 white hp": "Aero",
    "12th gen i5": "Cirrus",
    "ssd 256": "Aero Ember",
    "1tb ssd": "Bolt",
    "1000 gigabytes ssd": "Bolt",
    "hdd 1 TB": "Drift",
    '15.6" dell': "Cirrus",
    "touch screen laptop": "Bolt",
    "gray laptop": "Bolt Ember",
    "laptop under 500": "Aero Cirrus",
    "laptops below $480.00": "Aero Cirrus",
    "dell over 1k": "Drift",
    "laptop between 460 and 1,200": "Bolt Cirrus Ember",
    "laptop أقل من 460": "Aero",
    "at least 16 GB memory": "Bolt Drift Ember",
    "laptop under 14.5 inch": "Aero Ember",
    "hp or dell 8gb": "Aero Cirrus",
    "apple laptop": "Ember",
    "16gb aple": "Ember",
}


def test_specifications_find_just_the_products_that_meet_them(store, search):
    assert {query: " ".join(sorted(search(query))) for query in MEANINGS} == MEANINGS


def test_words_that_only_look_like_specifications_stay_words(store, ask):
    for query, first in (
        ("apple juice", "Apple juice"),
        ("black pepper", "Black pepper"),
        ("air max 90", "Air Max 90"),
    ):
        titles, wishes = ask(query)
        assert (titles[0], wishes) == (first, {})


def test_what_was_understood_is_told_with_the_query_that_drops_it(store, ask):
    _, wishes = ask("hp laptop 8gb memory under 500")
    assert {label: each["query_without"] for label, each in wishes.items()} == {
        "Brand: HP": "laptop 8gb memory under 500",
        "Memory: 8 GB": "hp laptop under 500",
        "Price: Up to $500": "hp laptop 8gb memory",
    }


@pytest.mark.parametrize(
    ("query", "first", "dropped"),
    [
        ("dell 8gb memory white", ["Cirrus"], "Colour: White"),
        ("purple dell 16gb memory", ["Drift"], "Colour: Purple"),
        ("laptop memory 64gb", ["Bolt"], "Memory: 64 GB"),
        ("memory 64gb", ["Bolt"], "Memory: 64 GB"),
        ("hp core i5 gen 9", ["Aero"], "Processor: gen 9"),
        ("laptop 20 inch", ["Drift"], "Screen: 20 inch"),
        ("laptop over 20 inch", ["Drift"], "Screen: 20 inch or more"),
        ("laptop under 100", ["Aero", "Cirrus", "Bolt"], "Price: Up to $100"),
    ],
)
def test_the_nearest_are_shown_and_the_dropped_wish_is_named(
    operator, ask, client, query, first, dropped
):
    operator.catalog("other", OTHERS)
    operator.catalog("a", LAPTOPS)
    titles, wishes = ask(query)
    assert titles[: len(first)] == first
    assert "Mug" not in titles
    assert [label for label, each in wishes.items() if each["dropped"]] == [dropped]
    assert f"without “{dropped}”" in client.get("/search/", {"q": query}).text


def test_a_price_alone_does_not_answer_a_search_for_something_unknown(store, search):
    assert search("zzyzx under 500") == []
    assert sorted(search("under 4.50")) == ["Apple juice", "Apple juice with pear"]


def test_a_shop_that_states_specifications_only_in_its_titles_is_found(store, operator, search):
    titles = ["Plain laptop, 32GB memory", "Other laptop, 4GB memory"]
    operator.catalog("b", [{"sku": each, "title": each, "price": 5} for each in titles])
    assert sorted(search("32 gb memory")) == ["Bolt", titles[0]]


def test_a_changed_specification_counts_at_once(store, operator, search):
    operator.catalog("a", "sku,Memory (GB)\nb,64\nd,32\n")
    assert (search("memory 32gb"), search("memory 64gb")) == (["Drift"], ["Bolt"])


def test_values_past_the_limit_are_still_found_as_text(operator, search, monkeypatch):
    monkeypatch.setattr("search.specs.table.MOST_VALUES", 2)
    operator.catalog("a", LAPTOPS)
    assert search("black dell ryzen") == ["Drift"]


def test_any_jumble_of_specifications_gets_an_answer(operator, client):
    operator.catalog("a", LAPTOPS)
    parts = [
        *" ".join(MEANINGS).split(),
        "0",
        "9" * 30,
        "٣٢",
        "²",
        "1/2",
        "<",
        "-",
        "$",
        "1e9",
        ".",
    ]

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(parts), max_size=9), st.sampled_from([" ", " ", ""]))
    def check(words, gap):
        answer = client.get("/api/v1/search/", {"q": gap.join(words), "facets": "1"}).json()
        assert answer["count"] == len(answer["results"]) == answer["facets"]["in_stock"]

    check()


def test_a_kettles_capacity_is_not_a_laptops_storage(operator, ask):
    operator.catalog("a", LAPTOPS)
    operator.catalog("b", "sku,title,price,Capacity\n1,Kettle,20,1700 ml\n")
    assert list(ask("kettle 1,7l")[1]) == ["Capacity: 1.7 L"]


def test_words_give_way_to_two_wishes_but_not_to_one(store, client, search):
    assert search("mug 32gb memory") == ["Mug"]
    assert search("mug 32gb memory i7") == ["Bolt"]
    assert "without “mug”" in client.get("/search/?q=mug+32gb+memory+i7").text


def test_a_condition_can_be_asked_for(store, operator, search):
    operator.catalog("a", "sku,condition,stock\nb,refurbished,1\n")
    assert search("refurbished laptop") == ["Bolt"]
    operator.catalog("a", "sku,condition,stock\nb,new,1\nc,refurbished,2\n")
    assert search("refurbished laptop") == ["Cirrus"]
