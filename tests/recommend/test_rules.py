"""What every list of suggestions obeys."""

from collections import Counter

import numpy as np
import pytest

from catalog.editing.takedowns import take_down
from catalog.matching.decisions import undo_merge
from catalog.models import Listing
from recommend.lists import Lists
from recommend.reasons import Reason, Why
from recommend.rules.arranging import LONGEST, RULES
from recommend.steps import NO_HISTORY
from search.neighbours import NO_SCORES, Scores
from shops.delivery.rules import save_rule
from shops.models import DeliveryRule, Shop
from shops.registration import set_status
from tests.recommend.listing import (
    FOR_YOU,
    bottles,
    listed,
    made_up_words,
    similar_to,
    sku_of,
    stock,
    titles,
    visit,
)

BOTTLE = "Acme steel water bottle"
COLOURS = ["red", "blue", "green", "black", "white", "pink"]


@pytest.fixture(params=["stranger", "for you", "similar"])
def each_list(request, operator, client):
    """Given a product to start from, the address of a list."""

    def each_list(product_id):
        operator.train("search")
        if request.param == "for you":
            visit(client, product_id)
        return similar_to(product_id) if request.param == "similar" else FOR_YOU

    return each_list


def test_what_cannot_be_bought_leaves_at_once(operator, client, each_list):
    start, sold_out, unpriced, kept = stock(operator, "a", bottles(4))
    (suspended,) = stock(operator, "b", bottles(1, seed=1))
    path = each_list(start)
    assert {each["id"] for each in listed(client, path)} > {sold_out, unpriced, suspended}
    skus = {id_: sku for sku, id_ in operator.product_ids("a").items()}
    operator.catalog("a", f"sku,stock,price\n{skus[sold_out]},0,10\n{skus[unpriced]},5,<clear>\n")
    set_status(Shop.objects.get(slug="b"), Shop.Status.SUSPENDED, "Late parcels")
    assert {each["id"] for each in listed(client, path)} - {start} == {kept}


def test_unmerged_twins_show_once_as_the_cheaper(operator, client, each_list):
    start, *_ = stock(operator, "a", [*bottles(3), BOTTLE, BOTTLE.upper()])
    operator.catalog("a", 'sku,title,price\nx,"Water bottle, steel - Acme",6\n')
    found = [each for each in titles(client, each_list(start)) if "acme" in each.lower()]
    assert found == ["Water bottle, steel - Acme"]


def test_things_that_only_share_a_short_name_are_not_twins(operator, client):
    stock(operator, "a", ["Blue mug", "Blue mug", "Lamp"])
    assert titles(client).count("Blue mug") == 2


@pytest.mark.parametrize(
    "variants",
    [
        [f"Acme bottle {colour} {size} ml" for colour in COLOURS for size in (330, 500, 750)],
        [f"{BOTTLE}, {shade}" for shade in made_up_words(18, seed=5, each=1)],
        [f"{BOTTLE} no. {number}" for number in range(18)],
    ],
    ids=["colours and sizes", "shades", "numbers"],
)
def test_near_copies_are_few_however_cheap(operator, client, each_list, variants):
    start, *_ = stock(operator, "a", bottles(12))
    operator.catalog("a", [{"sku": title, "title": title, "price": 1} for title in variants])
    found = titles(client, each_list(start))
    assert sum("Acme" in title for title in found) == RULES.most_near_copies
    assert sum("Acme" not in title for title in found) >= 11


def test_words_that_all_titles_have_make_no_near_copies(operator, client):
    stock(operator, "a", [f"Grand bazaar stock item {number}" for number in range(40)])
    assert len(titles(client)) == 40


def test_one_shop_does_not_fill_ten_places_while_another_has_anything(operator, client, each_list):
    start, *_ = stock(operator, "a", bottles(24), price=1)
    stock(operator, "b", bottles(20, seed=1), price=90)
    shops = [each["shop_name"] for each in listed(client, each_list(start))]
    for run in (shops[:10], shops[10:20]):
        assert len(Counter(run)) == 2
        assert max(Counter(run).values()) <= RULES.most_of_a_shop


def test_other_shops_are_found_beyond_a_giants_best_sellers(operator, client):
    stock(operator, "giant", bottles(450), price=1)
    stock(operator, "other", made_up_words(300, seed=1), price=90)
    assert "Other" in [each["shop_name"] for each in listed(client, limit=10)]


def test_what_no_shop_delivers_to_the_shopper_comes_last(operator, client, each_list):
    start, *_ = stock(operator, "a", bottles(12))
    stock(operator, "far", bottles(3, seed=1), price=1)
    shared = {"sku": "s", "title": "Shared glass bottle", "barcode": "5901234123457"}
    operator.catalog("far", [{**shared, "price": 1}])
    operator.catalog("a", [{**shared, "price": 2}])
    far = Shop.objects.get(slug="far")
    save_rule(DeliveryRule(shop=far, name="Post", countries=["NZ"], min_days=1, max_days=2))
    path = each_list(start)
    found = listed(client, path)
    assert [each["shop_name"] for each in found[-3:]] == ["Far"] * 3
    assert shared["title"] in [each["title"] for each in found[:-3]]
    client.cookies["deliver_to"] = "NZ||"
    assert "Far" in [
        each["shop_name"] for each in listed(client, path)[:-3] if each["shop_count"] == 1
    ]


def test_a_dismissed_product_takes_its_twin_along(operator, client, each_list):
    start, *_, dismissed, _twin = stock(operator, "a", [*bottles(3), BOTTLE, BOTTLE])
    path = each_list(start)
    assert BOTTLE in titles(client, path)
    client.post("/personalisation/hide/", {"product": dismissed})
    assert BOTTLE not in titles(client, path)
    assert titles(client, path)


@pytest.mark.parametrize("size", [1, 7, 24])
def test_windows_join_up_to_the_whole_list(operator, client, each_list, size):
    start, *_ = stock(operator, "a", bottles(25) + [f"{BOTTLE} {each}" for each in COLOURS])
    stock(operator, "b", bottles(8, seed=1))
    stock(operator, "c", bottles(2, seed=2))
    path = each_list(start)
    stock(operator, "d", bottles(3, seed=3))
    whole, count = listed(client, path), client.get(path).json()["count"]
    windows = [listed(client, path, limit=size, offset=at) for at in range(0, count, size)]
    assert [each for window in windows for each in window] == whole
    assert len({each["id"] for each in whole}) == count > 30
    assert listed(client, path, offset=count) == listed(client, path, offset=10**6) == []


def test_a_long_list_ends_where_its_count_says(operator, client):
    stock(operator, "a", made_up_words(LONGEST + 50))
    count = client.get(FOR_YOU).json()["count"]
    assert len(listed(client, offset=count - 5)) == 5
    assert count > LONGEST * 0.9


def test_any_candidates_can_be_shown(operator):
    first, second, third = stock(operator, "a", bottles(3))
    candidates = Scores(np.array([first, 10**7, second, first, third]), np.array([1, 9, 2, 3, 8.0]))
    ranking = Lists(NO_HISTORY).shown(
        candidates, lambda ids: [Reason(Why.TRENDING)] * len(ids), limit=5, without=[third]
    )
    assert [(each.product_id, each.reason.why) for each in ranking.entries] == [
        (first, Why.TRENDING),
        (second, Why.TRENDING),
    ]
    assert Lists(NO_HISTORY).shown(NO_SCORES, list, limit=5).total == 0


def test_search_keeps_every_match(operator, search):
    stock(operator, "a", [*bottles(3), *(f"{BOTTLE} {number}" for number in range(15))])
    assert len(search("acme")) == 15


def test_a_trained_model_follows_merges_splits_and_take_downs(operator, client, sign_in):
    names = bottles(12)
    ids = stock(operator, "a", names, price=10)
    stock(operator, "b", bottles(3, seed=1))
    skus = list(operator.product_ids("a"))
    events = [
        {"customer": f"c{n}", "shop": "a", "sku": skus[(n + k) % 12], "event": "purchase"}
        | {"time": 10**9 + 10 * n + k}
        for n in range(40)
        for k in range(4)
    ]
    operator.load("events", events)
    barcodes = [{"barcode": each} for each in ("5901234123457", "4006381333931")]
    operator.catalog("a", [{"sku": sku_of(1, names[1])} | barcodes[0]])
    operator.catalog("b", [{"sku": "parted", "title": names[1], "price": 11} | barcodes[0]])
    operator.catalog("c", [{"sku": "joins", "title": "Flask", "price": 9}])
    operator.train("search")
    operator.train("recommend")

    emptied = operator.product_ids("c")["joins"]
    operator.catalog("a", [{"sku": sku_of(2, names[2])} | barcodes[1]])
    operator.catalog("c", [{"sku": "joins", "title": names[2]} | barcodes[1]])
    undo_merge(Listing.objects.get(offers__sku="parted").id, sign_in(admin=True))
    take_down(Listing.objects.get(product=ids[3]).id, "Counterfeit")
    assert operator.product_ids("c")["joins"] == ids[2]

    client.logout()
    lists = [listed(client), listed(client, similar_to(ids[0]))]
    visit(client, ids[0])
    for found in (*lists, listed(client)):
        assert {emptied, ids[3]}.isdisjoint(each["id"] for each in found)
        shown = Counter(each["title"] for each in found)
        assert (shown[names[1]], shown[names[2]], max(shown.values())) == (1, 1, 1)
    exported = {int(row["product_id"]) for row in operator.export("recommendations")}
    assert ids[2] in exported
    assert exported.isdisjoint([emptied, ids[3]])
