import random

import pytest

from activity.browsing import event_buffer
from activity.models import Event
from runs.models import ModelVersion
from runs.versions import live_versions

GROUPS, SIZE = 6, 12


def sku(group, number):
    return str(1000 + group * SIZE + number)


def group_of(title):
    return (int(title) - 1000) // SIZE


@pytest.fixture
def store(operator):
    """Shoppers keep to one group of products. The titles give no hint of the groups."""
    skus = [sku(group, number) for group in range(GROUPS) for number in range(SIZE)]
    rows = [{"sku": each, "title": each, "price": 10, "category": "All"} for each in skus]
    operator.catalog("a", rows)
    chance = random.Random(0)
    events = [
        {"customer": f"c{n}", "shop": "a", "sku": sku(n % GROUPS, number), "event": "purchase"}
        for n in range(400)
        for number in chance.sample(range(SIZE), 5)
    ]
    events += [{**events[0], "customer": f"fan{n}", "sku": sku(5, 0)} for n in range(40)]
    operator.load(
        "events", [{**e, "time": 1_700_000_000 + chance.randrange(10**6)} for e in events]
    )
    operator.train("search")
    return operator.train("recommend")


def recommended(client, path="/api/v1/recommendations/", limit=5):
    return [each["title"] for each in client.get(path, {"limit": limit}).json()["results"]]


def test_the_run_beats_popularity_on_held_out_events(store):
    assert store.status == "promoted"
    assert store.score > 3 * store.baseline_score
    assert store.data_size["events"] == 2040


def test_a_stranger_gets_what_is_popular(store, client):
    assert recommended(client)[0] == sku(5, 0)
    assert "Popular now" in client.get("/").text


def test_only_what_is_popular_is_called_so(store, client, operator):
    operator.catalog("a", "sku,title,price\nx,Unheard of,10\n")
    results = client.get("/api/v1/recommendations/?limit=200").json()["results"]
    reasons = {each["title"]: each["reason"]["code"] for each in results}
    assert (reasons[sku(5, 0)], reasons["Unheard of"]) == ("popular", "new")
    assert list(reasons.values()).count("popular") < GROUPS * SIZE / 3


def test_similar_products_say_whether_text_or_shoppers_link_them(store, client, operator):
    operator.catalog("a", f"sku,title\n{sku(1, 0)},Oak desk\n{sku(2, 0)},Oak chair\n")
    operator.catalog("a", [{"sku": sku(1, n), "category": "Other"} for n in range(1, SIZE)])
    operator.train("search")
    desk = operator.product_ids("a")[sku(1, 0)]
    results = client.get(f"/api/v1/products/{desk}/similar/?limit=200").json()["results"]
    reasons = {each["title"]: each["reason"] for each in results}
    assert (reasons["Oak chair"]["code"], reasons[sku(1, 1)]["code"]) == ("similar", "also_chosen")
    assert {reason["product_id"] for reason in reasons.values()} == {desk}


def test_a_stranger_also_sees_departments_that_have_no_history_yet(store, client, operator):
    rows = [{"sku": n, "title": "Fresh", "price": 5, "category": "New"} for n in range(50)]
    operator.catalog("b", rows)
    titles = recommended(client, limit=24)
    assert titles[0] == sku(5, 0)
    assert 4 <= titles.count("Fresh") <= 12


def test_one_new_event_does_not_erase_what_was_popular_long_ago(store, client, operator):
    operator.load("events", f"customer,shop,sku,time,event\nx,a,{sku(0, 0)},2026-01-01,view\n")
    operator.train("recommend")
    assert sku(5, 0) in recommended(client, limit=2)


def test_a_shopper_gets_new_things_to_their_taste_on_every_list(store, client, sign_in):
    user = sign_in(customer="c2")
    bought = set(Event.objects.filter(user=user).values_list("listing__title", flat=True))
    titles = recommended(client)
    assert {group_of(title) for title in titles} == {2}
    assert bought.isdisjoint(titles)
    assert "Picked for you" in client.get("/").text
    (category,) = client.get("/api/v1/categories/").json()["results"]
    for path in (f"/api/v1/categories/{category['id']}/products/", "/api/v1/search/?q=all"):
        first = client.get(path).json()["results"][:5]
        assert {group_of(each["title"]) for each in first} == {2}


def test_one_click_changes_a_guests_next_page(store, client, operator):
    client.get(f"/products/{operator.product_ids('a')[sku(3, 1)]}/")
    assert {group_of(title) for title in recommended(client)} == {3}


def test_views_are_stored_later_and_only_for_browsers_that_keep_the_cookie(store, client, operator):
    def guests_views():
        return [each.listing.title for each in Event.objects.filter(user=None).order_by("id")]

    ids = operator.product_ids("a")
    for number in (0, 1, 2, 2, 3):
        if number < 2:
            client.cookies.clear()
        client.get(f"/products/{ids[sku(3, number)]}/")
    assert guests_views() == []
    event_buffer.write()
    assert guests_views() == [sku(3, 1), sku(3, 2), sku(3, 3)]
    assert operator.train("recommend").data_size["shoppers"] == 441


def test_with_no_live_model_events_still_show_what_is_popular(store, client):
    ModelVersion.objects.update(is_live=False)
    live_versions.forget()
    assert recommended(client)[0] == sku(5, 0)


def test_what_cannot_be_bought_is_not_recommended(store, client, operator):
    operator.catalog("a", f"sku,stock\n{sku(5, 0)},0\n")
    titles = recommended(client, limit=200)
    assert len(titles) == GROUPS * SIZE - 1
    assert sku(5, 0) not in titles


def test_a_bad_rating_does_not_ask_for_more_of_the_same(store, client, operator, sign_in):
    operator.load(
        "reviews", f"customer,shop,sku,rating\nnew,a,{sku(1, 0)},5\nnew,a,{sku(4, 0)},1\n"
    )
    sign_in(customer="new")
    assert {group_of(title) for title in recommended(client, limit=8)} == {1}


def test_the_export_is_each_customers_home_list(store, client, operator, sign_in):
    rows = operator.export("recommendations", "--top", 3)
    assert len(rows) == 440 * 3
    sign_in(customer="c7")
    shown = client.get("/api/v1/recommendations/?limit=3").json()["results"]
    assert [(row["rank"], int(row["product_id"])) for row in rows if row["customer"] == "c7"] == [
        (str(rank), each["id"]) for rank, each in enumerate(shown, 1)
    ]


def test_without_a_model_a_history_still_leads_on_by_text(operator, client):
    operator.catalog("a", "sku,title,price\n1,Oak desk,9\n2,Green tea,9\n3,Black tea,9\n")
    operator.train("search")
    client.get(f"/products/{operator.product_ids('a')['2']}/")
    assert recommended(client) == ["Black tea", "Oak desk"]


def test_shops_are_ranked_by_what_like_minded_shoppers_gave(operator, client, sign_in):
    for shop in "abcd":
        operator.catalog(shop, "sku,title,price\n1,Mug,5\n")
    tastes = ({"a": 5, "b": 1, "c": 5, "d": 1}, {"a": 1, "b": 5, "c": 1, "d": 5})
    chance = random.Random(0)
    ratings = [
        {"customer": f"c{n}", "shop": shop, "sku": "", "rating": stars}
        for n in range(200)
        for shop, stars in chance.sample(list(tastes[n % 2].items()), 3)
    ]
    operator.load("reviews", ratings)
    operator.train("recommend")
    operator.load("reviews", "customer,shop,sku,rating\nx,a,,5\nx,b,,1\ny,a,,1\ny,b,,5\n")
    for customer, favourites in (("x", {"a", "c"}), ("y", {"b", "d"})):
        sign_in(customer=customer)
        shops = client.get("/api/v1/recommendations/shops/?limit=2").json()["results"]
        assert {shop["slug"] for shop in shops} == favourites


@pytest.mark.parametrize("is_trained", [False, True])
def test_a_dislike_counts_against_like_products_with_nothing_else_known(
    operator, client, sign_in, is_trained
):
    operator.catalog("a", "sku,title,price\n1,Green tea,9\n2,Black tea,9\n3,Oak desk,9\n")
    views = [
        (f"c{n}", sku) for sku, count in ((2, 6), (3, 5)) for n in range(sku * 10, sku * 10 + count)
    ]
    operator.load(
        "events",
        [
            {"customer": c, "shop": "a", "sku": sku, "time": 1_700_000_000, "event": "view"}
            for c, sku in views
        ],
    )
    operator.train("search")
    if is_trained:
        operator.train("recommend")
    assert recommended(client)[0] == "Black tea"
    operator.load("reviews", "customer,shop,sku,rating\nx,a,1,1\n")
    sign_in(customer="x")
    assert recommended(client) == ["Oak desk", "Black tea"]
