"""The weights of suggestions, from what shoppers did to the lists that they see."""

import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from core.models import Store
from core.store import current_store
from recommend.hybrid import rank
from recommend.popular import softened
from recommend.steps import NO_STEPS, Act
from recommend.weights.bounds import NO_BOUNDS, Bounds, Span
from recommend.weights.cases import Case
from recommend.weights.formula import WEIGHTS
from recommend.weights.live import current_choice, set_bounds, stored_evidence
from recommend.weights.training import weights_part
from runs.registry import Fitted
from search.live import live_catalog
from search.neighbours import Scores
from tests.steps import steps_of

SKUS = range(60)
START = datetime(2024, 1, 1, tzinfo=UTC)
ONLY_PRICE = Bounds(Span(0, 0), Span(100, 100), Span(0, 0))


def stock(operator, price_of):
    rows = [{"sku": n, "title": f"Mug {n}", "price": price_of(n)} for n in SKUS]
    operator.catalog("a", rows)
    ids = operator.product_ids("a")
    return np.array([ids[str(n)] for n in SKUS])


def shop(operator, favourites):
    """Everyone buys four products at random, and in the end one of the favourites.

    The model that is tried has seen too little of that end to know the favourites.
    """
    chance, bought = random.Random(0), []
    for shopper in range(1500):
        last = chance.choice(favourites)
        bought.append((shopper, [*chance.sample([n for n in SKUS if n != last], 4), last]))
    early = [(shopper, sku) for shopper, skus in bought for sku in skus[:-1]]
    late = [(shopper, skus[-1]) for shopper, skus in bought[:660]]
    rows = [
        {"customer": f"c{shopper}", "shop": "a", "sku": sku, "event": "purchase"}
        | {"time": (START + timedelta(minutes=minute)).isoformat()}
        for minute, (shopper, sku) in enumerate(early + late)
    ]
    operator.load("events", rows)
    operator.train("search")
    assert operator.train("recommend").status == "promoted"


def weights_behind(client, path):
    """Solved from the scores and parts that a list shows."""
    results = client.get(path).json()["results"]
    parts = [[each["parts"][name] for name in WEIGHTS._fields] for each in results]
    return np.linalg.lstsq(parts, [each["score"] for each in results])[0].round(2).tolist()


def test_thrifty_shoppers_raise_the_weight_of_price_as_far_as_the_bounds_allow(operator, client):
    stock(operator, lambda n: 2 + n if n < 6 else 40 + n)
    shop(operator, range(6))
    learned = current_choice().weights
    assert 0.1 < learned.price <= 0.2
    assert weights_behind(client, "/api/v1/recommendations/") == list(learned)

    set_bounds(Bounds(price=Span(0, 5)))
    assert weights_behind(client, "/api/v1/recommendations/")[1] <= 0.05


def test_shoppers_who_follow_reviews_raise_the_weight_of_sentiment(operator):
    stock(operator, lambda n: 10)
    reviews = [{"shop": "a", "sku": n, "rating": 5 if n < 6 else 2} for n in SKUS]
    operator.load("reviews", [row | {"id": at} for at, row in enumerate(reviews * 5)])
    shop(operator, range(6))
    assert 0.1 < current_choice().weights.sentiment <= 0.2


@pytest.mark.parametrize("path", ["/api/v1/search/?q=mug", "/api/v1/search/?shop=a"])
def test_search_and_shop_pages_keep_the_usual_weights(operator, client, path):
    stock(operator, lambda n: 100 - n)
    before = client.get(path).json()["results"]
    set_bounds(ONLY_PRICE)
    assert before
    assert client.get(path).json()["results"] == before


def test_bounds_set_by_another_process_apply_once_the_stores_row_is_read_again(operator, client):
    stock(operator, lambda n: 100 - n)
    assert weights_behind(client, "/api/v1/recommendations/")[1] == 0.1
    Store.objects.update(weight_bounds=ONLY_PRICE._asdict())
    current_store.forget()
    assert weights_behind(client, "/api/v1/recommendations/") == [0, 1, 0]


def test_a_version_without_weights_gives_the_usual_ones(operator, monkeypatch, caplog):
    stock(operator, lambda n: 10)
    operator.load("reviews", "shop,sku,rating,customer\na,1,5,ann\n")
    monkeypatch.setattr("recommend.training.weights_part", lambda *given: Fitted({}))
    assert operator.train("recommend").status == "promoted"
    assert current_choice().weights == WEIGHTS
    assert "cannot be read" not in caplog.text


def test_the_learner_scores_weights_as_the_list_ranks_with_them(operator):
    ids = stock(operator, lambda n: 5 + n * n)
    operator.load("reviews", [{"shop": "a", "sku": n, "rating": 1 + n % 5} for n in SKUS])
    shelf, chance = live_catalog.get().shelf, np.random.default_rng(0)
    cases = [Case(Scores(ids, chance.random(len(ids))), chance.choice(ids)) for _ in range(300)]
    bounds = Bounds(Span(50, 50), Span(30, 30), Span(20, 20))
    choice = stored_evidence(weights_part(cases, NO_STEPS, shelf)).best_within(bounds)

    gains = 0
    for leads, target in cases:
        top = rank(shelf, Scores(ids, softened(leads.values)), limit=10, weights=choice.weights)
        gains += sum(
            1 / np.log2(n + 2) for n, e in enumerate(top.entries) if e.product_id == target
        )
    assert gains > 0
    assert choice.score == pytest.approx(gains / len(cases))


def test_a_targets_own_review_is_no_sign_that_reviews_matter(operator):
    ids = stock(operator, lambda n: 10)
    chosen = [n % 6 for n in range(300)]
    rows = [{"id": at, "shop": "a", "sku": n, "rating": 5} for at, n in enumerate(chosen)]
    operator.load("reviews", rows)
    their_reviews = steps_of(ids[chosen], Act.REVIEW, 0)
    their_reviews["stars"] = 5
    chance = np.random.default_rng(0)
    cases = [Case(Scores(ids, chance.random(len(ids))), target) for target in ids[chosen]]

    def sentiment_weight(held_out):
        fitted = weights_part(cases, held_out, live_catalog.get().shelf)
        return stored_evidence(fitted).best_within(NO_BOUNDS).weights.sentiment

    assert sentiment_weight(NO_STEPS) > WEIGHTS.sentiment
    assert sentiment_weight(their_reviews) == WEIGHTS.sentiment
