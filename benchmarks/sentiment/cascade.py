"""The clothing reviews. The test split is imported without its stars."""

from collections.abc import Iterator

from sklearn.metrics import accuracy_score, f1_score

from benchmarks.commands import export, train
from benchmarks.datasets.clothing import clothing_reviews, load_clothing
from benchmarks.figures import Figure

_CLASSES = {"1": "negative", "2": "negative", "3": "neutral", "4": "positive", "5": "positive"}


def measure() -> Iterator[Figure]:
    reviews = clothing_reviews()
    is_test = reviews.split == "test"
    load_clothing(reviews.assign(rating=reviews.rating.mask(is_test, "")))
    train("sentiment")

    classes = reviews.rating.map(_CLASSES)
    truth = classes[is_test]
    predicted = export("reviews").set_index("id").sentiment[reviews.id[is_test]]
    commonest = [classes[~is_test].mode()[0]] * len(truth)
    for name, score, options in (
        ("accuracy", accuracy_score, {}),
        ("macro-F1", f1_score, {"average": "macro"}),
    ):
        yield Figure(
            f"Clothing reviews {name}",
            float(score(truth, predicted, **options)),
            "always the commonest class",
            float(score(truth, commonest, **options)),
        )
