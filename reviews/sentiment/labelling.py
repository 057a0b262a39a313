"""Gives reviews their sentiment, from their stars and the live classifier."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from core.bulk import among, in_turns, update_rows
from reviews.models import Review
from reviews.sentiment.classifier import star_classes
from reviews.sentiment.judging import live_classifier
from reviews.sentiment.stars import Label as Label
from reviews.totals import refresh_totals


class Wording(NamedTuple):
    """A review as it was when it was fetched."""

    id: int
    shop_id: int
    listing_id: int | None
    rating: float | None
    title: str
    text: str


def wordings_of(ids: Collection[int]) -> list[Wording]:
    return _wordings(Review.objects.filter(id__in=among(ids)))


def _wordings(reviews: QuerySet[Review]) -> list[Wording]:
    return list(map(Wording._make, reviews.order_by("id").values_list(*Wording._fields)))


def _unchanged(wordings: Sequence[Wording]) -> set[int]:
    """Locks them until the transaction ends. One edited meanwhile waits for its next reading."""
    stored = Review.objects.filter(id__in=among([each.id for each in wordings]))
    return {each.id for each in set(wordings).intersection(_wordings(stored.select_for_update()))}


def label_new(wordings: Sequence[Wording]) -> None:
    found = labels([each[3:] for each in wordings])
    with transaction.atomic():
        unchanged = _unchanged(wordings)
        rows = ((*label, each.id) for each, label in zip(wordings, found, strict=True))
        update_rows(Review, Label._fields, (row for row in rows if row[-1] in unchanged))
    refresh_totals(listing_ids={each.listing_id for each in wordings if each.listing_id})


@transaction.atomic
def mark_read(wordings: Sequence[Wording]) -> None:
    Review.objects.filter(id__in=among(_unchanged(wordings))).update(is_read=True)


def full_text(title: str, text: str) -> str:
    return f"{title}. {text}" if title and text else title or text


def labels(reviews: Sequence[tuple[float | None, str, str]]) -> list[Label]:
    """For each (rating, title, text).

    The writer's own stars decide the class, and the text does where there are none. Polarity
    averages the two, so a four-star complaint counts for less than four-star praise.
    """
    if not reviews:
        return []
    ratings = np.array([rating for rating, _, _ in reviews], float)
    texts = [full_text(title, text) for _, title, text in reviews]
    classes = star_classes(ratings)
    polarities = (ratings - 3) / 2
    worded = np.flatnonzero([bool(text) for text in texts])
    if len(worded) and (classifier := live_classifier.get()):
        chances = classifier.probabilities([texts[at] for at in worded])
        classes[worded] = np.where(np.isnan(ratings[worded]), chances.argmax(1), classes[worded])
        polarities[worded] = np.nanmean([polarities[worded], chances[:, 2] - chances[:, 0]], axis=0)
    return [
        Label(None, None) if np.isnan(polarity) else Label(sentiment, round(polarity, 2))
        for sentiment, polarity in zip(classes.tolist(), polarities.tolist(), strict=True)
    ]


def relabel_reviews() -> None:
    worded = Review.objects.exclude(title="", text="")
    listing_ids: set[int] = set()
    for ids in in_turns(list(worded.order_by("id").values_list("id", flat=True)), 2000):
        batch = worded.filter(id__range=(ids[0], ids[-1]))
        rows = list(batch.values_list("id", "listing", *Label._fields, "rating", "title", "text"))
        relabelled = zip(rows, labels([row[4:] for row in rows]), strict=True)
        update_rows(
            Review, Label._fields, ((*new, row[0]) for row, new in relabelled if new != row[2:4])
        )
        listing_ids.update(row[1] for row in rows if row[1])
    refresh_totals(listing_ids=listing_ids)
