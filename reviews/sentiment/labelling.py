"""Gives reviews their sentiment, from their stars, the SVM and the transformer's stored answers."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from django.conf import settings
from django.db.models import QuerySet

from catalog.cards import catalog_write
from core.arrays import Floats
from core.bulk import among, batches, in_turns, insert_rows, update_rows
from reviews.aspects.storing import store_mentions
from reviews.models import Review
from reviews.models.sentiment import UnsureReview
from reviews.sentiment.classifier import full_text
from reviews.sentiment.judging import chances, judge
from reviews.sentiment.stars import Label, label_by_stars
from reviews.totals import refresh_totals

_RELABELLED_AT_ONCE = 2000
_ROWS_IN_A_TURN = 1000


class Stored(NamedTuple):
    """A review as it was when it was fetched."""

    id: int
    shop_id: int
    listing_id: int | None
    rating: float | None
    title: str
    text: str
    is_read: bool
    sentiment: int | None
    polarity: float | None

    @property
    def words(self) -> str:
        return full_text(self.title, self.text)


class _Verdict(NamedTuple):
    label: Label
    # Null if it needs no transformer, and empty while it waits for one.
    answered_by: str | None = None


def fetch(ids: Collection[int]) -> list[Stored]:
    return _fetch(Review.objects.filter(id__in=among(ids)))


def read_reviews(ids: Collection[int]) -> None:
    """Finds the sentiment and the aspects of reviews that are new or have changed."""
    reviews = fetch(ids)
    store_mentions(ids)
    _store(list(zip(reviews, _verdicts(reviews), strict=True)))


def relabel(reviews: Sequence[Stored]) -> None:
    """After a new SVM or new answers. A review that was settled never becomes unsure again.

    It keeps its label instead. Or every refit would send some old reviews to the transformer.
    """
    reviews = [review for review in reviews if review.is_read]
    ids = [review.id for review in reviews if review.rating is None]
    unsure = dict(
        UnsureReview.objects.filter(pk__in=among(ids)).values_list("review", "answered_by")
    )
    changes = []
    for review, new in zip(reviews, _verdicts(reviews), strict=True):
        old = _Verdict(Label(review.sentiment, review.polarity), unsure.get(review.id))
        if new != old and not (old.answered_by is None and new.answered_by == ""):
            changes.append((review, new))
    _store(changes)


def relabel_all() -> None:
    # By listing, so that each one's totals are added up about once.
    worded = Review.objects.exclude(title="", text="").order_by("listing", "shop", "id")
    for ids in batches(list(worded.values_list("id", flat=True)), _RELABELLED_AT_ONCE):
        relabel(fetch(ids))


def _fetch(reviews: QuerySet[Review]) -> list[Stored]:
    rows = reviews.order_by("listing", "shop", "id").values_list(*Stored._fields)
    return list(map(Stored._make, rows))


def _verdicts(reviews: Sequence[Stored]) -> list[_Verdict]:
    """The writer's own stars decide the class, so only a review without any can be unsure."""
    verdicts = {review.id: _Verdict(label_by_stars(review.rating)) for review in reviews}
    starred = [review for review in reviews if review.words and review.rating is not None]
    for review, said in zip(starred, chances(*_texts_and_titles(starred)), strict=True):
        verdicts[review.id] = _Verdict(_label(review.rating, said))
    starless = [review for review in reviews if review.words and review.rating is None]
    judged = zip(starless, *judge(*_texts_and_titles(starless)), strict=True)
    for review, said, is_unsure, is_answered in judged:
        answered_by = settings.SENTIMENT_MODEL if is_answered else "" if is_unsure else None
        verdicts[review.id] = _Verdict(_label(None, said), answered_by)
    return list(verdicts.values())


def _texts_and_titles(reviews: Sequence[Stored]) -> tuple[list[str], list[str]]:
    return [review.words for review in reviews], [review.title for review in reviews]


def _label(rating: float | None, said: Floats) -> Label:
    """Polarity averages stars and text, so a four-star complaint counts for less than praise."""
    by_stars, polarity = label_by_stars(rating), float(said[2] - said[0])
    if np.isnan(polarity):
        return by_stars
    if by_stars.polarity is None:
        return Label(int(said.argmax()), round(polarity, 2))
    return Label(by_stars.sentiment, round((by_stars.polarity + polarity) / 2, 2))


def _store(judged: Sequence[tuple[Stored, _Verdict]]) -> None:
    for turn in in_turns(judged, _ROWS_IN_A_TURN):
        with catalog_write():
            # One that was edited or deleted meanwhile is left for its next reading.
            ids = [review.id for review, _ in turn]
            now = set(_fetch(Review.objects.filter(id__in=among(ids)).select_for_update()))
            _write({review: verdict for review, verdict in turn if review in now})


def _write(verdicts: dict[Stored, _Verdict]) -> None:
    labels = ((*verdict.label, True, review.id) for review, verdict in verdicts.items())
    update_rows(Review, (*Label._fields, "is_read"), labels)
    UnsureReview.objects.filter(pk__in=among([review.id for review in verdicts])).delete()
    unsure = ((review.id, verdict.answered_by) for review, verdict in verdicts.items())
    insert_rows(
        UnsureReview, ("review", "answered_by"), (row for row in unsure if row[1] is not None)
    )
    refresh_totals(
        listing_ids={review.listing_id for review in verdicts if review.listing_id},
        shop_ids={review.shop_id for review in verdicts if not review.listing_id},
    )
