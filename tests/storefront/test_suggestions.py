import pytest

from activity.models import QueryDay
from activity.queries import query_buffer
from shops.models import Shop
from storefront.suggestions import leads
from tests.queries import counted_queries

ADDRESS = "/api/v1/search/suggestions/"
CATALOG = """sku,title,brand,category,price,description
1,Steel kettle,Brabant,Kitchen > Kettles,30,
2,Glass kettle lid,Brabant,Kitchen > Kettles,8,
3,Copper kettle lid,Hearth,Kitchen > Kettles,9,Never for kerosene
4,Tomato ketchup,Hearth,Food,3,
5,Crème brûlée torch,L'Atelier,Kitchen,20,
6,Kettlebell,Hearth,Sport,,
7,إبريق شاي نحاسي,,أواني,12,
8,Чайник электрический,,,15,
9,不锈钢水壶,,厨房用品,11,
10,Headphones WH-1000XM4,Sonic,Audio,200,
"""


@pytest.fixture
def suggested(operator, client):
    operator.catalog("kettle-corner", CATALOG)

    def suggested(query, kind="completions", field="text"):
        return [each[field] for each in client.get(ADDRESS, {"q": query}).json()[kind]]

    return suggested


def test_the_commonest_word_comes_first_and_then_what_follows_it(suggested):
    assert suggested("ke") == ["kettle", "ketchup", "kettle lid"]
    assert suggested("kettle") == suggested("kettle ") == ["kettle lid"]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("Tomato  ke", "Tomato ketchup"),
        ("tomatto ke", "tomato ketchup"),
        ("creme br", "creme brûlée"),
        ("CRE", "crème"),
        ("ابر", "إبريق"),
        ("чайник эл", "чайник электрический"),
        ("wh-1000x", "WH-1000XM4"),
        ("WH-10", "WH-1000XM4"),
        ("sonic wh10", "sonic WH-1000XM4"),
        ("ketchap", "ketchup"),
        ("haedph", "headphones"),
        ("steel kattl", "steel kettle"),
        ("to", "tomato"),
    ],
)
def test_a_completion_fits_the_earlier_words_and_finds_something(suggested, search, typed, first):
    completions = suggested(typed)
    assert first in completions[:2]
    assert all(map(search, completions))


def test_next_words_keep_their_links_and_stop_at_punctuation(operator, suggested):
    titles = ["Case for tablets", "Case with strap", "Case, black", "Case opener"]
    operator.catalog("cases", [{"sku": each, "title": each, "price": 5} for each in titles])
    assert set(suggested("case")) == {"case for tablets", "case with strap", "case opener"}
    assert suggested("case for ") == ["case for tablets"]


def test_what_a_thing_is_comes_before_who_makes_it(operator, suggested):
    rows = [("Halcyra wireless mouse", "Mice")] * 3 + [("Wireless earbuds", "Headphones")] * 2
    operator.catalog(
        "audio",
        [{"sku": n, "title": t, "category": c, "price": 5} for n, (t, c) in enumerate(rows)],
    )
    assert suggested("wireless h")[:2] == ["wireless headphones", "wireless halcyra"]


def test_words_that_no_product_has_together_are_not_offered(suggested):
    assert suggested("copper ketc") == suggested("zzzzzz ke") == suggested("steel wh-10") == []


def test_a_rare_word_is_found_among_more_products_than_are_read(operator, suggested, monkeypatch):
    monkeypatch.setattr(leads, "_TITLES_READ", 2)
    rows = [{"sku": n, "title": "Blue mug" + " warmer" * (n == 1), "price": 5} for n in range(9)]
    operator.catalog("mugs", rows)
    assert suggested("mug wa") == ["mug warmer"]


def test_categories_brands_shops_and_products_lead_to_their_pages(suggested, client):
    assert suggested("kett", "categories", "note") == ["Category in Kitchen"]
    assert suggested("厨房", "categories", "name") == ["厨房用品"]
    assert suggested("latel", "brands", "name") == ["L'Atelier"]
    assert suggested("latel") == []  # the brand says it already
    assert suggested("水壶", "results", "title") == ["不锈钢水壶"]
    assert suggested("steel ke", "results", "display_price")[0] == "$30.00"
    for kind, typed in (
        ("categories", "kett"),
        ("brands", "bra"),
        ("shops", "corner ke"),
        ("results", "steel"),
    ):
        assert "Steel kettle" in client.get(suggested(typed, kind, "url")[0], follow=True).text


def test_products_are_those_that_the_search_would_show(suggested):
    assert suggested("kettle under 9", "results", "title")[0] == "Glass kettle lid"
    assert "Steel kettle" not in suggested("kettle under 9", "results", "title")
    assert suggested("ketchap", "results", "title") == ["Tomato ketchup"]


def test_what_is_not_for_sale_is_not_suggested(operator, suggested, client):
    Shop.objects.create(slug="waiting", name="Kettle World")
    assert suggested("kettle", "shops", "url") == ["/shops/kettle-corner/"]
    assert suggested("kettleb") == []
    operator.catalog("kettle-corner", "sku,title,price\n6,Kettlebell,25\n")
    assert suggested("kettleb") == ["kettlebell"]


def test_typing_is_not_logged_and_others_queries_are_never_shown(suggested, client):
    client.get("/search/", {"q": "kettle for ann"})
    query_buffer.write()
    logged = list(QueryDay.objects.values_list())
    assert suggested("kettle for a") == []
    query_buffer.write()
    assert list(QueryDay.objects.values_list()) == logged


def test_it_takes_three_queries_even_when_signed_in(suggested, sign_in):
    sign_in()
    suggested("st")
    with counted_queries() as queries:
        assert suggested("ke")
    assert len(queries) == 3


@pytest.mark.parametrize(
    "typed", ["", " ", "'", "the ", "9" * 300, "a " * 150, "٣٢", "\u200d", "😀"]
)
def test_odd_input_gets_an_answer(suggested, client, typed):
    assert client.get(ADDRESS, {"q": typed}).status_code == 200


@pytest.mark.parametrize("typed", ["a\0", "a" * 301])
def test_bad_input_gets_a_reason(suggested, client, typed):
    answer = client.get(ADDRESS, {"q": typed})
    assert (answer.status_code, list(answer.json())) == (400, ["q"])


def test_an_empty_store_suggests_nothing(fresh_process, client):
    assert client.get(ADDRESS, {"q": "red ke"}).json()["summary"] == "0 suggestions"
