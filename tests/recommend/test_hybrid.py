import pytest

from recommend.hybrid import WEIGHTS
from search.live import live_catalog

TWINS = (
    "sku,title,price,barcode\n1,Kettle alpha,20,5901234123457\n2,Kettle omega,20,4006381333931\n"
)
LISTS = ["/api/v1/search/?q=kettle", "/api/v1/recommendations/"]


@pytest.fixture(autouse=True)
def _twins(operator):
    operator.catalog("a", TWINS)


def titles(client, path):
    return [each["title"] for each in client.get(path).json()["results"]]


@pytest.mark.parametrize("path", LISTS)
def test_the_cheaper_of_two_equals_comes_first(operator, client, path):
    assert titles(client, path) == ["Kettle alpha", "Kettle omega"]
    operator.catalog("a", "sku,price\n2,15\n")
    assert titles(client, path) == ["Kettle omega", "Kettle alpha"]


@pytest.mark.parametrize("path", LISTS)
def test_the_better_liked_of_two_equals_comes_first(operator, client, path):
    operator.load("reviews", "shop,sku,rating\na,1,1\na,2,5\n")
    assert titles(client, path) == ["Kettle omega", "Kettle alpha"]


@pytest.mark.parametrize(
    ("condition", "first"), [("new", "Kettle omega"), ("used", "Kettle alpha")]
)
def test_undercutting_counts_only_against_a_like_offer(operator, client, condition, first):
    operator.catalog(
        "b", f"sku,title,price,barcode,condition\n9,Pot,25,4006381333931,{condition}\n"
    )
    assert titles(client, LISTS[1])[0] == first


def test_price_and_praise_do_not_lift_a_poor_match(operator, search):
    operator.catalog("b", "sku,title,price,description\n9,Descaler,0.10,For any kettle\n")
    operator.load("reviews", "shop,sku,rating\n" + "b,9,5\na,1,1\na,2,1\n" * 30)
    assert search("kettle")[-1] == "Descaler"


def test_the_score_is_the_weighted_sum_of_normalised_parts(operator, client):
    operator.load("reviews", "shop,sku,rating\na,1,1\na,2,5\n")
    results = client.get("/api/v1/search/?q=kettle+alpha").json()["results"]
    assert results[0]["parts"]["relevance"] == 1
    for each in results:
        parts = each["parts"]
        assert all(0 <= part <= 1 for part in parts.values())
        weighted = sum(weight * parts[name] for name, weight in WEIGHTS._asdict().items())
        assert each["score"] == pytest.approx(weighted)


def test_in_a_large_catalog_what_sells_out_leaves_the_popular_list_at_once(
    operator, client, monkeypatch
):
    monkeypatch.setattr("search.shelf.LARGE_CATALOG", 1)
    operator.catalog("a", [{"sku": f"m{n}", "title": "Mug", "price": 50} for n in range(1100)])
    assert titles(client, LISTS[1])[:2] == ["Kettle alpha", "Kettle omega"]
    operator.catalog("a", "sku,stock\n1,0\n")
    assert titles(client, LISTS[1])[:2] == ["Kettle omega", "Mug"]
    shelf = live_catalog.get().shelf
    assert shelf.settled is not shelf
