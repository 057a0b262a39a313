import pytest

from recommend.steps import DAY
from runs.registry import Fitted
from runs.versions import live_versions

NOW = 1_700_000_000
PATH = "/api/v1/recommendations/trending/"
TITLES = ("Kettle", "Tent", "Lantern", "Whisk", "Spoon", "Stove")
OUTDOORS = ("Tent", "Lantern", "Stove")


def views(sku, days_ago, shoppers, who=None):
    return [
        {
            "customer": who or f"{sku}-{days_ago}-{n}",
            **{"shop": "a", "sku": sku, "event": "view", "time": NOW - days_ago * DAY - n},
        }
        for n in range(shoppers)
    ]


def steady(sku, shoppers):
    return [row for week in range(20) for row in views(sku, 7 * week + 1, shoppers)]


def titles(client, **parameters):
    return [each["title"] for each in client.get(PATH, parameters).json()["results"]]


@pytest.fixture
def learn(operator):
    rows = [
        {"sku": each, "title": each, "price": 5, "category": "Camp" if each in OUTDOORS else "Cook"}
        for each in TITLES
    ]
    operator.catalog("a", rows)

    def learn(*events):
        operator.load("events", [row for each in events for row in each])
        operator.train("recommend")

    return learn


def test_what_rises_trends_and_a_steady_best_seller_does_not(learn, client):
    learn(steady("Kettle", 40), steady("Tent", 1), views("Tent", 0, 25), views("Whisk", 2, 6))
    assert titles(client) == ["Tent", "Whisk"]
    reason = client.get(PATH).json()["results"][0]["reason"]
    assert reason == {"code": "trending", "text": "Growing interest lately", "product_id": None}


def test_one_shopper_cannot_make_a_trend_and_an_old_one_is_over(learn, client):
    fan = [row for day in range(7) for row in views("Spoon", day, 50, who="fan")]
    learn(steady("Kettle", 20), fan, views("Lantern", 45, 60), views("Tent", 1, 8))
    assert titles(client) == ["Tent"]


def test_a_store_that_grows_as_a_whole_has_no_trend(learn, client):
    learn(*(steady(sku, 5) + views(sku, 0, 30) for sku in TITLES))
    assert titles(client) == []
    assert "Trending" not in client.get("/").text
    assert "Nothing is trending" in client.get("/trending/").text


def test_a_first_day_has_no_past_to_rise_from(learn, client):
    learn(views("Tent", 0, 30), views("Kettle", 0, 3))
    assert titles(client) == []


def test_a_young_store_compares_days(learn, client):
    learn(*(views("Kettle", day, 10) for day in range(4)), views("Tent", 0, 10))
    assert titles(client) == ["Tent"]


def test_it_narrows_to_a_category_and_holds_only_what_can_be_bought(learn, client, operator):
    learn(steady("Kettle", 40), *(views(sku, 1, 9) for sku in ("Tent", "Stove", "Whisk")))
    operator.catalog("a", "sku,stock\nStove,0\n")
    found = client.get("/api/v1/categories/").json()["results"]
    ids = {each["name"]: each["id"] for each in found}
    assert titles(client, category=ids["Camp"]) == ["Tent"]
    page = client.get("/trending/", {"category": ids["Cook"]}).text
    assert ("Whisk" in page, "Tent" in page) == (True, False)


def test_a_version_without_trends_or_habits_still_serves(learn, client, sign_in, monkeypatch):
    monkeypatch.setattr("recommend.training.fit_trending", lambda *_: Fitted({}))
    monkeypatch.setattr("recommend.training.fit_habits", lambda *_: Fitted({}))
    bought = [{**views("Stove", 3, 1, who="ann")[0], "event": "purchase"}]
    learn(steady("Kettle", 5), views("Tent", 0, 25), bought)
    assert "recommend" in live_versions.get()
    sign_in(customer="ann")
    assert titles(client) == []
    assert client.get("/api/v1/recommendations/buy-again/").json()["count"] == 1
