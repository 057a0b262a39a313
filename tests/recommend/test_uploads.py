"""A product counts from the minute that it is uploaded."""

import pytest

from recommend import in_category
from recommend.rules import unlinked
from search import upkeep
from search.live import live_catalog
from tests.recommend.listing import listed, made_up_words, similar_to, stock, titles, visit

UPLOAD = "Bamboo fishing rod"


@pytest.fixture(params=["in the overlay", "in a refreshed base"])
def store(request, operator, monkeypatch):
    """Gives the ids by title, once a second shop has uploaded two products."""
    names = [
        f"{words} {kind}"
        for seed, kind in enumerate(["fishing rod", "desk lamp", "wool scarf"])
        for words in made_up_words(15, seed, each=1)
    ]
    ids = dict(zip(names, stock(operator, "a", names), strict=True))
    operator.train("search")
    if is_refreshed := request.param == "in a refreshed base":
        monkeypatch.setattr(upkeep, "MOST_CHANGES", 1)
    uploads = [UPLOAD, "Garden hose"]
    ids |= zip(uploads, stock(operator, "b", uploads), strict=True)
    catalog = live_catalog.get()
    assert (len(catalog.segments) == 1) == is_refreshed
    assert not len(catalog.base.similar.row(ids[UPLOAD]).ids)
    return ids


def one(store, kind):
    return next(id_ for title, id_ in store.items() if kind in title)


def test_it_is_recommended_to_those_whom_it_fits(store, client):
    visit(client, one(store, "rod"))
    found = {each["title"]: each["reason"]["code"] for each in listed(client, limit=10)}
    assert found[UPLOAD] in ("similar", "new")
    assert "Garden hose" not in found


def test_it_is_not_pressed_on_others(store, client):
    visit(client, one(store, "lamp"))
    assert UPLOAD not in titles(client, limit=9)


def test_a_bad_rating_does_not_lead_to_it(store, client, operator, sign_in):
    skus = {id_: sku for sku, id_ in operator.product_ids("a").items()}
    rod, lamp = (skus[one(store, kind)] for kind in ("rod", "lamp"))
    operator.load("reviews", f"customer,shop,sku,rating\nc,a,{lamp},5\nc,a,{rod},1\n")
    sign_in(customer="c")
    assert UPLOAD not in titles(client, limit=9)


def test_it_is_among_the_similar_products_of_older_ones(store, client):
    assert UPLOAD in titles(client, similar_to(one(store, "rod")), limit=12)
    assert UPLOAD not in titles(client, similar_to(one(store, "lamp")))


def test_it_has_similar_products_of_its_own(store, client):
    found = listed(client, similar_to(store[UPLOAD]))
    assert len(found) == 15
    assert all("rod" in each["title"] and each["reason"]["code"] == "similar" for each in found)


@pytest.mark.parametrize("before", [[], ["lamp"]])
def test_a_view_of_it_leads_on(store, client, before):
    for product_id in (*(one(store, kind) for kind in before), store[UPLOAD]):
        visit(client, product_id)
    found = listed(client, limit=4)
    assert all("rod" in each["title"] and each["title"] != UPLOAD for each in found)
    assert {(each["reason"]["code"], each["reason"]["product_id"]) for each in found} == {
        ("similar", store[UPLOAD])
    }


def test_another_shops_flood_does_not_crowd_it_out(store, client, operator, monkeypatch):
    monkeypatch.setattr(unlinked, "_MOST_UNLINKED", 20)
    stock(operator, "flood", [f"{words} fishing rod" for words in made_up_words(90, 9, each=1)])
    visit(client, one(store, "rod"))
    assert UPLOAD in titles(client, limit=20)


def test_a_draft_counts_once_it_is_published(operator, client):
    rod, *_ = stock(operator, "a", ["Carbon fishing rod", "Steel fishing rod", *made_up_words(9)])
    operator.catalog("b", f"sku,title,price,status\n1,{UPLOAD},10,draft\n2,Hose,10,active\n")
    operator.train("search")
    assert UPLOAD not in titles(client, similar_to(rod))
    operator.catalog("b", "sku,status\n1,active\n")
    assert UPLOAD in titles(client, similar_to(rod))


@pytest.mark.parametrize("has_history", [False, True])
def test_it_is_suggested_within_a_crowded_category(operator, client, monkeypatch, has_history):
    monkeypatch.setattr(in_category, "_POPULAR", 12)
    rods = [f"{words} fishing rod" for words in made_up_words(30, each=1)]
    rod, *_ = stock(operator, "a", [*rods, *made_up_words(30, 1)], category="Fishing", price=1)
    stock(operator, "a", made_up_words(5, 2), category="Lamps")
    operator.train("search")
    stock(operator, "b", [UPLOAD], category="Fishing", price=90)
    stock(operator, "b", ["Fishing rod lamp"], category="Lamps")
    if has_history:
        visit(client, rod)
    categories = client.get("/api/v1/categories/").json()["results"]
    (fishing,) = [each["id"] for each in categories if each["name"] == "Fishing"]
    found = titles(client, category=fishing, limit=10)
    assert UPLOAD in found
    assert "Fishing rod lamp" not in titles(client, category=fishing)
