"""The product's answers for a test split, which is imported without its stars."""

import os
from typing import NamedTuple

import pandas as pd

from benchmarks.commands import export, load, train
from benchmarks.datasets.amazon_reviews import amazon_reviews, load_amazon
from benchmarks.datasets.clothing import REVIEW_COLUMNS, clothing_reviews, load_clothing
from reviews.sentiment.waiting import ASK_TRANSFORMER, transformer_report, wake_transformer_if_due
from runs.jobs import perform
from runs.models import Job

DATA_SETS = {"Amazon": (amazon_reviews, load_amazon), "Clothing": (clothing_reviews, load_clothing)}


class Trained(NamedTuple):
    by_svm: list[str]
    by_cascade: list[str]
    cpu_seconds: float
    asked: int
    asked_next_night: int


def with_own_reviews(name: str) -> Trained:
    """The time is all that the new reviews cost: the import, aspects, and loading the models."""
    reviews_of, load_store = DATA_SETS[name]
    reviews = reviews_of()
    test = reviews[reviews.split == "test"]
    load_store(reviews[reviews.split == "train"], products_of=reviews)
    train("sentiment")

    started = _cpu_seconds()
    load("reviews", test.assign(rating="")[REVIEW_COLUMNS])
    import_seconds = _cpu_seconds() - started
    by_svm = _sentiments(test)
    started = _cpu_seconds()
    _work_as_a_worker()
    seconds = import_seconds + _cpu_seconds() - started
    by_cascade, asked = _sentiments(test), _texts_asked()

    train("sentiment")
    return Trained(by_svm, by_cascade, seconds, asked, _texts_asked() - asked)


def with_no_own_reviews(name: str) -> list[str]:
    reviews_of, load_store = DATA_SETS[name]
    test = reviews_of().query("split == 'test'")
    load_store(test.assign(rating=""))
    train("sentiment")
    _texts_asked()  # raises if it did not run
    return _sentiments(test)


def _work_as_a_worker() -> None:
    while True:
        wake_transformer_if_due()
        if not (job := Job.objects.filter(kind=ASK_TRANSFORMER.name, status="queued").first()):
            return
        perform(job.id)


def _sentiments(reviews: pd.DataFrame) -> list[str]:
    return list(export("reviews").set_index("id").sentiment[reviews.id])


def _texts_asked() -> int:
    state = transformer_report().state
    if state is None or state.problem:
        raise RuntimeError(
            f"The transformer did not run: {state.problem if state else 'it is off'}"
        )
    return state.texts_read


def _cpu_seconds() -> float:
    """Of this process and its children."""
    return sum(os.times()[:4])
