"""Grades every shop. It follows the sentiment model's run, whatever came of that."""

import logging
import time
from collections.abc import Iterator
from math import isnan
from typing import Any

import numpy as np
from django.utils import timezone

from catalog.cards import catalog_write
from core.bulk import in_turns, insert_rows, update_rows
from reviews.grades.cases import cases_of
from reviews.grades.contest import Contest, hold_contest, winner
from reviews.grades.evidence import withdraw_unfounded_grades
from reviews.grades.features import FEATURES, RATING, Standing
from reviews.grades.fulfilment import in_days
from reviews.grades.grader import PAST_MEAN, Grader
from reviews.grades.readings import read_shelves
from reviews.grades.records import read_record
from reviews.grades.scale import FEWEST_BUYERS, FEWEST_TO_COMPARE, GRADES
from reviews.models.grades import Assessment, Grading
from shops.models import Shop

_GRADINGS_KEPT = 30
_SHOPS_AT_ONCE = 200

logger = logging.getLogger(__name__)


def grade_shops() -> Grading:
    started, now = time.monotonic(), timezone.now()
    logger.info("Grading the shops")
    read_shelves(now)
    record = read_record(now)
    cases = cases_of(record, in_days(now))
    contest = hold_contest(cases)
    grader = winner(cases, contest)
    standing = record.before(in_days(timezone.now()))
    grading = Grading.objects.create(
        time=now,
        seconds=time.monotonic() - started,
        outcome=_outcome(contest, grader),
        cases=len(cases),
        held_out=len(contest.held_out) if contest else 0,
        marks=_marks(contest) if contest else {},
        model=_described(grader),
        typical=_typical(standing),
    )
    _publish(grading, grader, standing)
    Grading.objects.filter(id__lte=grading.id - _GRADINGS_KEPT, assessments=None).delete()
    method = "their past mean rating" if grader.is_mean else "the SVM"
    logger.info("Graded the shops by %s (%s)", method, grading.outcome.replace("_", " "))
    return grading


def _outcome(contest: Contest | None, grader: Grader) -> str:
    if not contest:
        return Grading.Outcome.TOO_LITTLE_DATA.value
    return (Grading.Outcome.MEAN_WON if grader.is_mean else Grading.Outcome.MODEL_WON).value


def _marks(contest: Contest) -> dict[str, dict[str, float]]:
    graders = {"selected": contest.selected, "unselected": contest.unselected, "mean": PAST_MEAN}
    return {name: contest.marks_of(grader)._asdict() for name, grader in graders.items()}


def _described(grader: Grader) -> dict[str, Any]:
    values = {name: np.asarray(value).tolist() for name, value in vars(grader).items()}
    return {**values, "features": [FEATURES[at] for at in grader.columns]}


def _typical(standing: Standing) -> dict[str, float]:
    shops = (standing.buyers > 0).sum(axis=0)
    return {
        feature: float(standing.typical[at])
        for at, feature in enumerate(FEATURES)
        if shops[at] >= FEWEST_TO_COMPARE
    }


def _publish(grading: Grading, grader: Grader, standing: Standing) -> None:
    fields = ("shop", "grade", "score", "figures", "grading")
    is_public = standing.buyers[:, RATING] >= FEWEST_BUYERS
    for batch in in_turns(_assessments(grader, standing), _SHOPS_AT_ONCE):
        with catalog_write():
            rows = ((*row, grading.id) for row in batch)
            insert_rows(Assessment, fields, rows, unique=("shop",), replace=True)
            grades = ((grade if is_public[id_] else "", id_) for id_, grade, *_ in batch)
            update_rows(Shop, ("grade",), grades)
            # Reviews may have been removed since they were read.
            withdraw_unfounded_grades([id_ for id_, *_ in batch])


def _assessments(
    grader: Grader, standing: Standing
) -> Iterator[tuple[int, str, float | None, dict[str, list[float | None]]]]:
    inputs = np.nan_to_num(standing.inputs)
    ranks, scores = grader.ranks(inputs), grader.scores(inputs)
    effects = standing.gaps * grader.score_weights
    for id_ in list(Shop.objects.filter(id__lt=len(inputs)).values_list("id", flat=True)):
        columns = zip(FEATURES, standing.own[id_].tolist(), effects[id_].tolist(), strict=True)
        figures = {name.value: [None if isnan(own) else own, pull] for name, own, pull in columns}
        if standing.buyers[id_, RATING]:
            yield id_, GRADES[ranks[id_]], float(scores[id_]), figures
        else:
            yield id_, "", None, figures
