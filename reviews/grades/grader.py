"""A three-class SVM for the grade, and a ridge regression for the score. Both are linear."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from core.arrays import Floats, Ints
from reviews.grades.cases import Cases
from reviews.grades.features import DIRECTIONS, FEATURES, RATING
from reviews.grades.scale import AVERAGE_FROM, GOOD_FROM, ranks_of

_FLAT = 1e-9  # a spread that is only rounding
_SVM_COST = 0.1
_RIDGE_PENALTY = 30.0
# The SVM's grade must be that of some score this near the regression's, in stars.
LEEWAY = 0.2


class Recipe(NamedTuple):
    columns: tuple[int, ...] = tuple(range(len(FEATURES)))
    components: int = 0  # of PCA; 0 for none


@dataclass(frozen=True)
class Grader:
    """Scaling and PCA are folded into the weights, which apply to `Standing.inputs` as they are."""

    grade_weights: Floats
    limits: Floats  # from which the weighted sum is average, and good
    score_weights: Floats
    intercept: float
    components: int = 0
    is_mean: bool = False

    def scores(self, inputs: Floats) -> Floats:
        return np.asarray((inputs @ self.score_weights + self.intercept).clip(1, 5))

    def ranks(self, inputs: Floats) -> Ints:
        scores = self.scores(inputs)
        if self.is_mean:
            return ranks_of(scores)
        ranks = ((inputs @ self.grade_weights)[:, None] >= self.limits).sum(axis=1)
        return np.asarray(ranks.clip(ranks_of(scores - LEEWAY), ranks_of(scores + LEEWAY)))

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.score_weights).tolist())


_ONLY_RATING = np.eye(len(FEATURES))[RATING]
PAST_MEAN = Grader(_ONLY_RATING, np.array([AVERAGE_FROM, GOOD_FROM]), _ONLY_RATING, 0, is_mean=True)


def fit(cases: Cases, recipe: Recipe) -> Grader | None:
    """None if there is nothing to learn.

    A feature whose weight would reward a fault, such as lateness, is dropped and the rest refitted.
    The rating is never dropped: it shares one weight with the feature most like it instead.
    """
    spread = cases.inputs.std(axis=0)
    if spread[RATING] < _FLAT or len(np.unique(ranks_of(cases.stars))) < 2:
        return None
    columns = [RATING, *(at for at in recipe.columns if at != RATING and spread[at] >= _FLAT)]
    # Each axis is scaled, and points the way that is better.
    axes = np.eye(len(FEATURES))[:, columns] * DIRECTIONS[columns] / spread[columns]
    if recipe.components and recipe.components < len(columns):
        pca = PCA(recipe.components, svd_solver="full").fit(cases.inputs @ axes)
        grader = _fit(cases, axes @ pca.components_.T)
        if _merits(grader, spread).min() >= 0:
            return replace(grader, components=recipe.components)
    while (merits := _merits(grader := _fit(cases, axes), spread)[columns]).min() < 0:
        if len(columns) == 1:
            return None
        if merits[1:].min() < 0:
            gone = 1 + int(merits[1:].argmin())
        else:
            gone = 1 + int(np.corrcoef((cases.inputs @ axes).T)[0, 1:].argmax())
            axes[:, 0] += axes[:, gone]
        del columns[gone]
        axes = np.delete(axes, gone, axis=1)
    return grader


def _merits(grader: Grader, spread: Floats) -> Floats:
    """By feature. Below zero if the grade or the score gains when that feature gets worse."""
    weights = np.array([grader.grade_weights, grader.score_weights])
    return np.asarray((weights * DIRECTIONS * spread).min(axis=0))


def _fit(cases: Cases, basis: Floats) -> Grader:
    centre = cases.inputs.mean(axis=0)
    points = (cases.inputs - centre) @ basis
    direction, limits = _ordinal_svm(points, ranks_of(cases.stars))
    ridge = Ridge(_RIDGE_PENALTY).fit(points, cases.stars)
    grade_weights, score_weights = basis @ direction, basis @ ridge.coef_
    return Grader(
        grade_weights,
        limits + centre @ grade_weights,
        score_weights,
        float(ridge.intercept_ - centre @ score_weights),
    )


def _ordinal_svm(points: Floats, ranks: Ints) -> tuple[Floats, Floats]:
    """Two parallel planes part the three grades, so a better record never gets a worse one.

    Each case is given twice, as "at least average?" and as "good?", with a column for each
    question, whose weight is that plane's offset.
    """
    answers = np.concatenate([ranks >= 1, ranks >= 2])
    questions = np.repeat([0, 1], len(ranks))
    kinds = 2 * questions + answers
    weights = len(ranks) / 2 / np.bincount(kinds)[kinds]  # so that a rare grade is not ignored
    scale = 10  # so that the offsets are hardly penalised
    table = np.hstack([np.tile(points, (2, 1)), scale * np.eye(2)[questions]])
    svm = LinearSVC(C=_SVM_COST, dual=False, fit_intercept=False).fit(table, answers, weights)
    return svm.coef_[0, :-2], -scale * svm.coef_[0, -2:]
