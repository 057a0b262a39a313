"""The SVM and the shop's past mean rating compete on the store's later cases."""

from dataclasses import dataclass

import numpy as np

from reviews.grades.cases import FEWEST_CASES, FEWEST_SHOPS, Cases
from reviews.grades.grader import PAST_MEAN, Grader, Recipe, fit
from reviews.grades.marks import Marks, marks
from reviews.grades.selection import select


@dataclass(frozen=True)
class Contest:
    held_out: Cases
    recipe: Recipe
    # These were fitted without the held-out cases.
    selected: Grader
    unselected: Grader

    def marks_of(self, grader: Grader) -> Marks:
        inputs = self.held_out.inputs
        return marks(self.held_out.stars, grader.ranks(inputs), grader.scores(inputs))

    @property
    def model_wins(self) -> bool:
        """It must be better at both the grade and the score."""
        model, mean = self.marks_of(self.selected), self.marks_of(PAST_MEAN)
        return model.macro_f1 > mean.macro_f1 and model.mse < mean.mse


def hold_contest(cases: Cases) -> Contest | None:
    """None if there is too little to learn from."""
    earlier, held_out = cases.split()
    to_fit, to_select = earlier.split()
    for part in (to_fit, to_select, held_out):
        if len(part) < FEWEST_CASES or len(np.unique(part.shops)) < FEWEST_SHOPS:
            return None
    recipe = select(to_fit, to_select)
    selected, unselected = fit(earlier, recipe), fit(earlier, Recipe())
    return Contest(held_out, recipe, selected, unselected) if selected and unselected else None


def winner(cases: Cases, contest: Contest | None) -> Grader:
    """The one to go live, fitted on everything."""
    refitted = fit(cases, contest.recipe) if contest and contest.model_wins else None
    return refitted or PAST_MEAN
