"""The shop grade on Olist: fitted on earlier orders, and tested on later ones."""

import sys
from collections.abc import Iterator

import numpy as np

from benchmarks.datasets.olist_shops import LACKING, olist_record
from benchmarks.figures import Figure
from core.arrays import Floats, Ints
from reviews.grades.cases import Cases, cases_of
from reviews.grades.contest import hold_contest, winner
from reviews.grades.features import FEATURES
from reviews.grades.grader import PAST_MEAN
from reviews.grades.marks import confusion, marks
from reviews.grades.scale import GRADES, ranks_of

_RESAMPLES = 1000
_MARKS = ("macro-F1", "MAE", "MSE", "MAPE")
_PEER = "past mean rating"


def measure() -> Iterator[Figure]:
    cases = cases_of(olist_record(), now=np.inf)
    contest = hold_contest(cases)
    assert contest, "Olist has enough history"
    later = contest.held_out
    graders = {
        _PEER: PAST_MEAN,
        "SVM with selection": contest.selected,
        "SVM without selection": contest.unselected,
    }
    guesses = {name: (g.ranks(later.inputs), g.scores(later.inputs)) for name, g in graders.items()}
    guesses["past mean, not steadied"] = ranks_of(later.plain_means), later.plain_means

    _note(f"{len(cases)} cases; {len(later)} held out, of {len(set(later.shops))} shops")
    _note(f"Olist lacks: {', '.join(LACKING)}")
    for name, grader in graders.items():
        features = ", ".join(FEATURES[at] for at in grader.columns)
        _note(f"{name} reads: {features}; principal components: {grader.components or 'none'}")
    _note_intervals(later, guesses)
    _note(f"Goes live: {_PEER if winner(cases, contest).is_mean else 'the SVM'}")

    peer = marks(later.stars, *guesses.pop(_PEER))
    for name, guess in guesses.items():
        for mark, value, peer_value in zip(_MARKS, marks(later.stars, *guess), peer, strict=True):
            # No target: whichever method wins is the one that goes live.
            is_error = mark != _MARKS[0]
            yield Figure(
                f"Olist {mark}, {name}", value, _PEER, peer_value, is_error, is_judged=False
            )


def _note_intervals(later: Cases, guesses: dict[str, tuple[Ints, Floats]]) -> None:
    """A paired bootstrap of whole shops, since one shop's cases overlap."""
    random = np.random.default_rng(0)
    shops = [np.flatnonzero(later.shops == each) for each in np.unique(later.shops)]
    samples = [
        np.concatenate([shops[at] for at in random.integers(len(shops), size=len(shops))])
        for _ in range(_RESAMPLES)
    ]
    drawn = {
        name: np.array([marks(later.stars[at], ranks[at], scores[at]) for at in samples])
        for name, (ranks, scores) in guesses.items()
    }
    for name, (ranks, _) in guesses.items():
        _note(f"{name}, 95% intervals: {_intervals(drawn[name])}")
        if name != _PEER:
            _note(f"  less the {_PEER}'s: {_intervals(drawn[name] - drawn[_PEER])}")
        _note(f"  true by predicted, {'/'.join(GRADES)}: {confusion(later.stars, ranks).tolist()}")


def _intervals(drawn: Floats) -> str:
    bounds = zip(_MARKS, *np.quantile(drawn, [0.025, 0.975], axis=0), strict=True)
    return ", ".join(f"{mark} {low:.3f} to {high:.3f}" for mark, low, high in bounds)


def _note(text: str) -> None:
    print(f"  {text}", file=sys.stderr, flush=True)
