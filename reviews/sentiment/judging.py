"""The live SVM, for workers and commands."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from reviews.sentiment.classifier import CLASSES, Classifier
from runs.live import LiveModel
from runs.registry import Fitted


def as_fitted(classifier: Classifier) -> Fitted:
    arrays = {name: getattr(classifier, name) for name in ("rarity", "weights", "intercepts")}
    return Fitted(arrays, {"terms": classifier.terms})


live_classifier = LiveModel("sentiment", lambda it: Classifier(it.facts["terms"], **it.arrays))


def chances(texts: Sequence[str]) -> Floats:
    """Text by (negative, neutral, positive), from the SVM alone. NaN where it cannot judge."""
    if texts and (classifier := live_classifier.get()):
        return classifier.probabilities(texts)
    return np.full((len(texts), CLASSES), np.nan)
