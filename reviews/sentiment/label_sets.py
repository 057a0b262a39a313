"""Maps a transformer's own labels to negative, neutral and positive."""

import re
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from reviews.sentiment.stars import label_by_stars

_STARS = re.compile(r"([1-5])(?:[ _-]?stars?)?")
_WORDS = re.compile(r"(?:very[ _-])?(neg|neu|pos)(?:ative|tral|itive)?")


def classes_of(labels: Sequence[str]) -> list[int]:
    """Refuses names such as LABEL_0, since a wrong guess would turn praise into complaints."""
    classes = [_class_of(label.strip().lower()) for label in labels]
    if None in classes or not {0, 2} <= set(classes):
        raise ValueError(
            f"Its labels ({', '.join(labels[:6])}) are neither 1 to 5 stars, "
            "nor negative and positive with or without neutral."
        )
    return [each for each in classes if each is not None]


def _class_of(label: str) -> int | None:
    if stars := _STARS.fullmatch(label):
        return label_by_stars(int(stars[1])).sentiment
    if word := _WORDS.fullmatch(label):
        return ("neg", "neu", "pos").index(word[1])
    return None


def as_evidence(chances: Floats, classes: Sequence[int]) -> Floats:
    """From text by label to text by class. The labels are taken to have been equally common."""

    def mean_of(wanted: int) -> Floats:
        return np.asarray(chances[:, np.equal(classes, wanted)].mean(1))

    negative, positive = mean_of(0), mean_of(2)
    # A model with no neutral label speaks for it by being torn.
    neutral = mean_of(1) if 1 in classes else np.sqrt(negative * positive)
    evidence = np.column_stack([negative, neutral, positive])
    return np.asarray(evidence / evidence.sum(1, keepdims=True))
