import logging

import numpy as np
from django.db.models import F
from django.utils.translation import gettext_noop

from core.arrays import Ints
from reviews.models import Review
from reviews.sentiment.classifier import (
    CLASSES,
    Classifier,
    SentimentSettings,
    fit_classifier,
    full_text,
    star_classes,
)
from reviews.sentiment.judging import as_fitted
from reviews.sentiment.labelling import relabel_all
from runs.registry import Fitted, NothingToLearnError, Trainer
from runs.scoring import Metric, Trial

_NEWEST_REVIEWS = 200_000
_HELD_OUT_SHARE = 0.15
_FEWEST_HELD_OUT = 20
_TOO_FEW = gettext_noop(
    "It needs a few verified or imported reviews with both stars and text, good ones and bad ones."
)

logger = logging.getLogger(__name__)


def macro_f1(outcomes: Ints) -> float:
    """Of (true, predicted) rows, over the classes that occur."""
    cells = np.bincount(outcomes[:, 0] * CLASSES + outcomes[:, 1], minlength=CLASSES**2)
    confusion = cells.reshape(CLASSES, CLASSES)
    involved = confusion.sum(0) + confusion.sum(1)
    return float(np.mean(2 * confusion.diagonal()[involved > 0] / involved[involved > 0]))


class SentimentTrainer(Trainer[SentimentSettings]):
    settings_type = SentimentSettings

    def __init__(self) -> None:
        # Its readings reach the shops' grades, so someone who bought nothing must not teach it.
        trusted = Review.objects.published().exclude(is_written_here=True, is_verified=False)
        starred = trusted.exclude(rating=None).exclude(title="", text="")
        newest_first = starred.order_by(F("time").desc(nulls_last=True), "-id")
        rows = list(newest_first.values_list("rating", "title", "text")[:_NEWEST_REVIEWS])[::-1]
        if not rows:
            raise NothingToLearnError(_TOO_FEW)
        self._texts = [full_text(title, text) for _, title, text in rows]
        self._titles = [title for _, title, _ in rows]
        self._ratings = np.array([rating for rating, _, _ in rows])
        self._classes = star_classes(self._ratings)

    def data_size(self) -> dict[str, int]:
        counts = np.bincount(self._classes, minlength=CLASSES)
        by_class = {each.name.lower(): int(counts[each]) for each in Review.Sentiment}
        return {gettext_noop("reviews"): len(self._texts), **by_class}

    def trial(self, settings: SentimentSettings) -> Trial | None:
        held_out = int(len(self._texts) * _HELD_OUT_SHARE)
        if held_out < _FEWEST_HELD_OUT:
            return None
        earlier, truth = self._classes[:-held_out], self._classes[-held_out:]
        classifier = self._fit_first(len(earlier), settings)
        # A file sorted by stars can leave one class to test on, which would prove nothing.
        if classifier is None or len(set(truth)) < 2:
            return None
        later = self._texts[-held_out:], self._titles[-held_out:]
        predicted = classifier.probabilities(*later).argmax(1)
        commonest = np.full(held_out, np.bincount(earlier).argmax())
        return Trial(
            held_out=f"the newest {held_out:,} reviews with stars and text",
            metric=Metric("macro-F1", macro_f1),
            outcomes=np.column_stack([truth, predicted]),
            baseline=gettext_noop("always the commonest class"),
            baseline_outcomes=np.column_stack([truth, commonest]),
            other_scores={
                gettext_noop("accuracy"): float(np.mean(predicted == truth)),
                gettext_noop("baseline's accuracy"): float(np.mean(commonest == truth)),
            },
        )

    def fit(self, settings: SentimentSettings) -> Fitted:
        classifier = self._fit_first(len(self._texts), settings)
        if classifier is None:
            raise NothingToLearnError(_TOO_FEW)
        return as_fitted(classifier)

    def _fit_first(self, count: int, settings: SentimentSettings) -> Classifier | None:
        texts, titles = self._texts[:count], self._titles[:count]
        return fit_classifier(texts, titles, self._ratings[:count], settings)

    def after_promotion(self) -> None:
        logger.info("Labelling the store's reviews")
        relabel_all()
