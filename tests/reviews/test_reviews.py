import random

import pytest
from django.core.management.base import CommandError

PHRASES = {
    1: ["broke at once", "awful quality", "waste of money", "leaks badly"],
    3: ["okay I suppose", "fairly average", "nothing special", "does the job"],
    5: ["love it", "superb quality", "works perfectly", "highly recommended"],
}


@pytest.fixture(autouse=True)
def _catalog(operator):
    operator.catalog("a", "sku,title,price\n1,Mug,5\n2,Cup,5\n")


def starred(count, stars=(1, 3, 5)):
    chance = random.Random(0)
    return [
        {
            "shop": "a",
            "sku": 1,
            "rating": rating,
            "text": ", ".join(chance.sample(PHRASES[rating], 2)),
        }
        for rating in chance.choices(stars, k=count)
    ]


def starless(*texts):
    return [{"shop": "a", "sku": 2, "text": text} for text in texts]


def sentiments(operator):
    return [row["sentiment"] for row in operator.export("reviews") if not row["rating"]]


def test_reviews_are_exported_as_they_came_and_import_again_with_no_change(operator):
    review = {
        **{"id": "r1", "shop": "a", "sku": "1", "customer": "ann", "source": "old site"},
        **{"title": "=1+1", "text": "Fine,\nreally", "time": "2024-03-01T10:00:00+00:00"},
        "rating": "4.5",
    }
    operator.load("reviews", [review, *[{"shop": "a", "sku": "", "rating": "2 stars"}] * 2])
    first, second, _ = operator.export("reviews")
    assert first == {**review, "title": "'=1+1", "sentiment": "positive", "status": "published"}
    assert (second["sku"], second["rating"], second["sentiment"]) == ("", "2", "negative")
    assert operator.load("reviews", operator.run("export_reviews"))["already_stored"] == 3


def test_a_review_with_a_known_id_is_updated_and_keeps_the_rest(operator):
    operator.load("reviews", "id,shop,sku,rating,text\nr1,a,1,5,Good\n")
    operator.load("reviews", "id,shop,sku,rating\nr1,a,1,1\n")
    (row,) = operator.export("reviews")
    assert (row["rating"], row["text"], row["sentiment"]) == ("1", "Good", "negative")


def test_ratings_of_products_and_of_shops_are_kept_apart(operator, client):
    report = operator.load("reviews", "shop,sku,rating\na,1,5\na,1,4\na,,2\na,1,6\na,1,\n")
    assert report["rejected"] == 2
    product = client.get(f"/api/v1/products/{operator.product_ids('a')['1']}/").json()
    assert (product["rating"], product["rating_count"]) == (4.5, 2)
    assert product["offers"][0]["shop_rating"] == 2


def test_the_classifier_labels_starless_reviews_stored_before_and_after_training(operator):
    operator.load("reviews", starred(200) + starless("It leaks badly", "Fairly average"))
    assert sentiments(operator) == ["", ""]
    run = operator.train("sentiment")
    assert run.status == "promoted"
    assert run.score > 0.9 > 0.3 > run.baseline_score
    operator.load("reviews", starless("Superb, I love it"))
    assert sentiments(operator) == ["negative", "neutral", "positive"]


def test_two_classes_are_enough_to_learn_from(operator):
    operator.load("reviews", starred(40, stars=(1, 5)) + starless("waste of money", "love it"))
    operator.train("sentiment")
    assert sentiments(operator) == ["negative", "positive"]


def test_only_praise_is_nothing_to_learn_from(operator):
    operator.load("reviews", starred(200, stars=(5,)))
    assert operator.train("sentiment").status == "skipped"


def test_what_reviews_say_reaches_the_ranking_even_without_stars(operator, client):
    def sentiment_of_cup():
        return client.get("/api/v1/search/?q=cup").json()["results"][0]["parts"]["sentiment"]

    operator.load("reviews", starred(200) + starless("awful quality", "broke at once"))
    before = sentiment_of_cup()
    operator.train("sentiment")
    assert sentiment_of_cup() < before - 0.2


def test_ratings_out_of_ten_are_refused(operator):
    with pytest.raises(CommandError, match="seems to be out of 10"):
        operator.load("reviews", "shop,sku,rating\na,1,9\na,1,4\na,2,10\na,2,5\n")


def test_anonymous_is_not_one_person(operator):
    report = operator.load("reviews", "shop,sku,customer,rating\n" + "a,1,Anonymous,5\n" * 3)
    assert report["imported"] == 3
    assert {row["customer"] for row in operator.export("reviews")} == {""}
