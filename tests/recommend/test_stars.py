"""Predicted stars, on ratings with a pattern planted in them."""

import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommend.stars.fitting import fit_ratings
from recommend.stars.model import NO_RATINGS, Method, RatingModel
from recommend.steps import NO_STEPS, Act
from search.neighbours import Scores
from tests.steps import steps_of


def fit(rows):
    shoppers, items, stars = zip(*rows, strict=True)
    steps = steps_of(items, Act.REVIEW, 0)
    steps["shopper"], steps["stars"] = shoppers, stars
    return RatingModel.stored(fit_ratings(steps).arrays("x"), "x")


def predict(model, rated, ids, method=Method.BOTH):
    own = Scores(np.array(list(rated), int), np.array(list(rated.values()), float))
    return model.predict(own, np.array(ids, int), method).tolist()


def two_camps(shoppers=300):
    """Even shoppers love the even items and hate the odd ones. Odd shoppers do the reverse."""
    chance = random.Random(0)
    return [
        (n, item, 5 if item % 2 == n % 2 else 1)
        for n in range(shoppers)
        for item in chance.sample(range(8), 4)
    ]


def test_the_svd_places_a_new_shopper_by_their_ratings_alone():
    model = fit(two_camps())
    liked, disliked = predict(model, {0: 5, 1: 1}, [4, 5])
    assert liked > 4 > 2 > disliked
    disliked, liked = predict(model, {0: 1, 1: 5}, [4, 5])
    assert liked > 4 > 2 > disliked


def test_the_knn_carries_a_rating_to_what_the_same_shoppers_rated():
    model = fit([(n, 2 * (n % 3) + item, 4) for n in range(60) for item in (0, 1)])
    beside_bad, beside_good, apart = predict(model, {0: 1, 2: 5}, [1, 3, 5], Method.KNN)
    assert beside_bad < apart < beside_good
    mixed = predict(model, {0: 1, 2: 5}, [5, 1, 3, 1], Method.KNN)
    assert mixed == [apart, beside_bad, beside_good, beside_bad]


def test_newer_ratings_count_more():
    model = fit([(n, n, 3) for n in range(5)])
    assert predict(model, {0: 1, 1: 5}, [4]) > [3] > predict(model, {1: 5, 0: 1}, [4])


def test_a_rarely_rated_item_leans_on_its_neighbours():
    crowd = [(n, n % 2, 5 if n % 2 else 2) for n in range(100)]
    model = fit([*crowd, (0, 2, 2), (1, 3, 5), (200, 4, 2), (201, 5, 5)])
    near_bad, near_good, lone_bad, lone_good = predict(model, {}, [2, 3, 4, 5])
    assert near_bad < lone_bad < model.mean < lone_good < near_good


def test_a_later_rating_replaces_an_earlier_one():
    assert fit([(1, 0, 1), (2, 0, 4), (1, 0, 5)]).mean == 4.5


def test_no_ratings_and_an_older_version_give_the_empty_model():
    assert fit_ratings(NO_STEPS) is fit_ratings(steps_of([1], Act.VIEW, 0)) is NO_RATINGS
    assert RatingModel.stored({"x_biases": np.zeros(3)}, "x") is NO_RATINGS
    first, second = predict(NO_RATINGS, {7: 5}, [7, 9])
    assert first == second > NO_RATINGS.mean


STARS = st.integers(1, 5)


@given(
    st.lists(st.tuples(st.integers(-3, 5), st.integers(0, 6), STARS), min_size=1),
    st.dictionaries(st.integers(0, 80), STARS, max_size=70),
    st.lists(st.integers(0, 80)),
)
def test_any_ratings_give_stars_for_any_items(rows, rated, ids):
    stars = predict(fit(rows), rated, ids)
    assert len(stars) == len(ids)
    assert all(1 <= each <= 5 for each in stars)


def test_shop_ratings_are_scored_with_too_few_events_for_a_trial(operator, client, sign_in):
    for shop in range(8):
        operator.catalog(f"s{shop}", "sku,title,price\n1,Mug,5\n")
    rows = two_camps()
    random.Random(1).shuffle(rows)
    ratings = [{"customer": n, "shop": f"s{at}", "sku": "", "rating": r} for n, at, r in rows]
    operator.load("reviews", ratings)
    run = operator.train("recommend")
    assert (run.status, run.score) == ("promoted", None)
    for measure in ("RMSE", "MAE"):
        both, svd, knn, mean = (
            run.other_scores[f"{measure} of shop stars, by {method}"]
            for method in ("SVD and KNN", "SVD alone", "KNN alone", "the mean rating")
        )
        assert max(both, svd, knn) < 0.75 * mean
        assert len({both, svd, knn}) == 3
    sign_in(admin=True)
    assert "MAE of shop stars, by KNN alone" in client.get(f"/dashboard/runs/{run.id}/").text
