"""What the models make of texts, for workers and commands. It never runs the transformer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask
from reviews.sentiment import cascade
from reviews.sentiment.answers import stored_answers
from reviews.sentiment.classifier import CLASSES, Classifier
from runs.live import LiveModel
from runs.registry import Fitted

_ARRAYS = ("rarity", "weights", "intercepts", "class_counts")


def as_fitted(classifier: Classifier) -> Fitted:
    arrays = {name: getattr(classifier, name) for name in _ARRAYS}
    return Fitted(arrays, {"terms": classifier.terms})


live_classifier = LiveModel(
    "sentiment", lambda it: Classifier(it.facts["terms"], *(it.arrays[name] for name in _ARRAYS))
)


def chances(texts: Sequence[str], titles: Sequence[str] = ()) -> Floats:
    """Text by (negative, neutral, positive), from the SVM alone. NaN while there is none."""
    if texts and (classifier := live_classifier.get()):
        return classifier.probabilities(texts, titles)
    return np.full((len(texts), CLASSES), np.nan)


class Judgement(NamedTuple):
    chances: Floats
    is_unsure: Mask  # the SVM is
    is_answered: Mask  # by the transformer


def judge(texts: Sequence[str], titles: Sequence[str]) -> Judgement:
    """By the SVM and, where it has answered already, the transformer."""
    answers = stored_answers(texts)
    is_answered = np.array([text in answers for text in texts], bool)
    evidence = np.array([answers[text] for text in texts if text in answers]).reshape(-1, CLASSES)
    if texts and (classifier := live_classifier.get()):
        found = classifier.probabilities(texts, titles)
        is_unsure = ~cascade.are_sure(classifier, texts, found)
        found[is_answered] = cascade.both(evidence, found[is_answered], classifier.class_counts)
    else:
        found, is_unsure = np.full((len(texts), CLASSES), np.nan), np.ones(len(texts), bool)
        found[is_answered] = cascade.transformer_alone(evidence)
    return Judgement(found, is_unsure, is_answered)
