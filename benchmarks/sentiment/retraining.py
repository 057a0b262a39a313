"""What `train sentiment` costs for 20,000 real reviews: its trial, the fit and all that follows."""

import time
from collections.abc import Iterator

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.commands import train
from benchmarks.figures import Figure
from benchmarks.sentiment.stores import DATA_SETS

_REVIEWS = 20_000


def measure() -> Iterator[Figure]:
    halves = []
    for reviews_of, load_store in DATA_SETS.values():
        halves.append(reviews_of().query("split == 'train'").head(_REVIEWS // len(DATA_SETS)))
        load_store(halves[-1])
    run = train("sentiment")["sentiment"]
    if run["status"] != "promoted":
        raise RuntimeError(f"The run was {run['status']}: {run['verdict']}")

    reviews, started = pd.concat(halves), time.process_time()
    LinearSVC().fit(TfidfVectorizer(ngram_range=(1, 2)).fit_transform(reviews.text), reviews.rating)
    yield Figure(
        f"CPU seconds to retrain on {len(reviews):,} reviews",
        run["cpu_seconds"],
        "one bare fit of scikit-learn's SVM",
        time.process_time() - started,
        lower_is_better=True,
        target=30,
    )
