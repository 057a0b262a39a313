"""The operator's bounds on the weights, on the page and in the API."""

import re

import pytest

from recommend.weights.bounds import Bounds
from recommend.weights.live import current_bounds
from tests.recommend.test_weights import shop, stock

PAGE, API = "/dashboard/ranking/", "/api/v1/operator/ranking/"
USUAL = {name: span._asdict() for name, span in Bounds()._asdict().items()}
FORM = {f"{name}_{end}": value for name, span in USUAL.items() for end, value in span.items()}


@pytest.fixture(autouse=True)
def _admin(sign_in):
    sign_in(admin=True)


def shown_weights(client):
    return re.findall(r'class="big">(\d+)%', client.get(PAGE).text)


def put(client, **spans):
    body = USUAL | {name: {"least": least, "most": most} for name, (least, most) in spans.items()}
    return client.put(API, body, content_type="application/json")


def test_a_new_store_has_the_usual_weights(client):
    assert shown_weights(client) == ["80", "10", "10"]
    assert "Nothing yet" in client.get(PAGE).text


@pytest.mark.parametrize("typed", ["16", " 16 % ", "16.0", "16,00", "١٦٪"])
def test_new_bounds_move_the_weights_at_once(client, typed):
    assert client.post(PAGE, FORM | {"price_least": typed}).status_code == 302
    assert shown_weights(client) == ["77", "16", "7"]


def test_shoppers_are_told_the_weights_in_force(client):
    client.post(PAGE, FORM | {"price_least": 16})
    search, _, suggestions = client.get("/ranking/").text.partition('id="lists"')
    assert re.findall(r"Counts? for (\d+)%", suggestions) == ["77", "16", "7"]
    assert re.findall(r"Counts? for up to (\d+)%", search) == ["10", "10"]


def test_the_usual_bounds_can_be_restored(client):
    client.post(PAGE, FORM | {"price_least": 16})
    assert "Restore the usual bounds" in client.get(PAGE).text
    client.post(PAGE, {"restore": ""})
    assert shown_weights(client) == ["80", "10", "10"]


@pytest.mark.parametrize("typed", ["", "0.15", "-1", "101", "1e999999", "NaN", "ten", "5\0"])
def test_what_is_no_whole_percentage_is_refused(client, typed):
    assert "Enter a whole percentage" in client.post(PAGE, FORM | {"price_most": typed}).text
    assert current_bounds() == Bounds()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"price_least": 30}, "This cannot be below the lowest."),
        ({"relevance_least": 99}, "the lowest values add up to 103%"),
        ({"relevance_least": 0, "relevance_most": 50}, "the highest add up to only 90%"),
    ],
)
def test_bounds_that_cannot_be_met_are_refused(client, changes, message):
    assert message in client.post(PAGE, FORM | changes).text
    assert current_bounds() == Bounds()


def test_the_page_says_what_was_learned_and_that_a_bound_holds_it_back(operator, client):
    stock(operator, lambda n: 2 + n if n < 6 else 40 + n)
    shop(operator, range(6))
    page, state = client.get(PAGE).text, client.get(API).json()
    assert f"what {state['cases']} shoppers chose next" in page
    assert "by more than chance explains" in page
    assert "With no bounds" in page
    assert state["is_learned"]
    assert state["score"] > state["start_score"]

    wider = put(client, relevance=(0, 100), price=(0, 100), sentiment=(0, 100)).json()
    assert wider["weights"]["price"] > state["weights"]["price"]
    assert "With no bounds" not in client.get(PAGE).text


def test_the_api_sets_bounds_and_answers_with_the_weights(client):
    state = put(client, price=(0, 0)).json()
    assert state["weights"] == {"relevance": 0.85, "price": 0, "sentiment": 0.15}
    assert state["bounds"] == USUAL | {"price": {"least": 0, "most": 0}}
    assert client.get(API).json() == state


@pytest.mark.parametrize(
    ("price", "status"), [((9, 8), 409), ((50, 60), 409), ((0, 0.2), 400), ((0, 10**30), 400)]
)
def test_the_api_refuses_bad_bounds(client, price, status):
    assert put(client, price=price).status_code == status
    assert current_bounds() == Bounds()


def test_the_api_is_for_operators(client, sign_in):
    sign_in()
    assert {client.get(API).status_code, put(client, price=(0, 0)).status_code} == {403}
