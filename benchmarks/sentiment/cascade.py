"""The cascade on the whole test splits of the Amazon and clothing reviews, beside three peers."""

import multiprocessing
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import pandas as pd
from sklearn.metrics import accuracy_score, f1_score

from benchmarks.figures import Figure
from benchmarks.isolation import in_store
from benchmarks.sentiment import peers
from benchmarks.sentiment.stores import DATA_SETS, Trained, with_no_own_reviews, with_own_reviews
from reviews.sentiment.classifier import full_text, star_classes

_STOCK = "the stock pipeline"


class _Targets(NamedTuple):
    accuracy: float
    macro_f1: float
    cold_accuracy: float


_TARGETS = {"Amazon": _Targets(0.92, 0.71, 0.91), "Clothing": _Targets(0.86, 0.68, 0.85)}


class _Marks(NamedTuple):
    accuracy: float
    macro_f1: float
    errors: int


class _Tally(NamedTuple):
    reviews: int
    errors: int
    stock_errors: int
    seconds: float
    stock_seconds: float


def measure() -> Iterator[Figure]:
    tallies = []
    reviews = {name: reviews_of() for name, (reviews_of, _) in DATA_SETS.items()}
    # The stock pipeline takes longer than all the rest, so it works alongside.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as alongside:
        stock = {
            name: alongside.submit(peers.stock_pipeline, _test_texts(reviews[name]))
            for name in reviews
        }
        ours = {
            name: (in_store(with_own_reviews, name), in_store(with_no_own_reviews, name))
            for name in reviews
        }
    for name in reviews:
        figures, tally = _compare(name, reviews[name], *ours[name], *stock[name].result())
        tallies.append(tally)
        yield from figures
    both = _Tally(*map(sum, zip(*tallies, strict=True)))
    yield Figure(
        "Errors on both",
        both.errors,
        _STOCK,
        both.stock_errors,
        lower_is_better=True,
        target=both.stock_errors / 2,
    )
    yield _speed("Reviews per CPU second, on both", both, is_judged=True)


def _test_texts(reviews: pd.DataFrame) -> list[str]:
    test = reviews[reviews.split == "test"]
    return list(map(full_text, test.title, test.text))


def _compare(
    name: str,
    reviews: pd.DataFrame,
    trained: Trained,
    cold_answers: list[str],
    stock_answers: list[str],
    stock_seconds: float,
) -> tuple[list[Figure], _Tally]:
    classes = pd.Series(peers.NAMES[star_classes(reviews.rating.to_numpy(float))], reviews.index)
    test = reviews[reviews.split == "test"]

    def marks(method: str, answers: Sequence[str]) -> _Marks:
        return _shown(f"{name}, {method}", list(classes[test.index]), answers)

    cascade, svm = marks("the cascade", trained.by_cascade), marks("its SVM", trained.by_svm)
    cold = marks("with no own reviews", cold_answers)
    commonest = classes[reviews.split == "train"].mode()[0]
    others = {
        "its SVM alone": svm,
        "the majority class": marks("the majority class", [commonest] * len(test)),
        "VADER": marks("VADER", peers.vader(_test_texts(reviews))),
    }
    stock, targets = marks(_STOCK, stock_answers), _TARGETS[name]
    tally = _Tally(len(test), cascade.errors, stock.errors, trained.cpu_seconds, stock_seconds)

    accuracy, f1, new = f"{name} accuracy", f"{name} macro-F1", " with no own reviews"
    figures = [
        Figure(accuracy, cascade.accuracy, _STOCK, stock.accuracy, target=targets.accuracy),
        *(Figure(accuracy, cascade.accuracy, peer, it.accuracy) for peer, it in others.items()),
        Figure(f1, cascade.macro_f1, _STOCK, stock.macro_f1, target=targets.macro_f1),
        *(Figure(f1, cascade.macro_f1, peer, it.macro_f1) for peer, it in others.items()),
        Figure(accuracy + new, cold.accuracy, _STOCK, stock.accuracy, target=targets.cold_accuracy),
        Figure(f1 + new, cold.macro_f1, _STOCK, stock.macro_f1),
        _speed(f"{name} reviews per CPU second", tally, is_judged=False),
        Figure(
            f"{name} texts put to the transformer on a night with no new reviews",
            trained.asked_next_night,
            "when they were new",
            trained.asked,
            lower_is_better=True,
            target=0,
        ),
    ]
    return figures, tally


def _speed(name: str, tally: _Tally, *, is_judged: bool) -> Figure:
    ours, stock = tally.reviews / tally.seconds, tally.reviews / tally.stock_seconds
    return Figure(name, ours, _STOCK, stock, target=5 * stock, is_judged=is_judged)


def _shown(title: str, truth: Sequence[str], answers: Sequence[str]) -> _Marks:
    """Prints the marks and the confusion matrix. A review with no answer counts as an error."""
    marks = _Marks(
        float(accuracy_score(truth, answers)),
        float(f1_score(truth, answers, labels=peers.NAMES, average="macro", zero_division=0)),
        sum(true != answer for true, answer in zip(truth, answers, strict=True)),
    )
    matrix = pd.crosstab(pd.Series(truth, name="stars"), pd.Series(answers, name="answer"))
    matrix = matrix.reindex(columns=matrix.columns.union(peers.NAMES), fill_value=0)
    heading = f"{title}: accuracy {marks.accuracy:.2%}, macro-F1 {marks.macro_f1:.3f}"
    print(heading, matrix, "", sep="\n", file=sys.stderr, flush=True)
    return marks
