"""The sentiment classifier: a class-balanced linear SVM on TF-IDF word pairs, calibrated."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.svm import LinearSVC

from core.arrays import Floats, Ints
from reviews.sentiment.stars import CLASS_BOUNDS

CLASSES = 3  # negative, neutral, positive
_FOLDS = 3
_FEWEST_IN_A_CLASS = _FOLDS


@dataclass(frozen=True)
class SentimentSettings:
    svm_c: float = 0.2
    # A word or pair counts once it is in this many reviews.
    min_reviews: int = 2
    max_terms: int = 300_000


def star_classes(ratings: Floats) -> Ints:
    return np.digitize(ratings, CLASS_BOUNDS)


def _vectorizer(**options: Any) -> Any:
    return TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32, **options)


@dataclass(frozen=True)
class Classifier:
    terms: list[str]
    rarity: Floats
    weights: Floats  # term by class
    intercepts: Floats

    @cached_property
    def _features(self) -> Any:
        vectorizer = _vectorizer(vocabulary=self.terms)
        vectorizer.idf_ = self.rarity
        return vectorizer

    def probabilities(self, texts: Sequence[str]) -> Floats:
        scores = self._features.transform(texts) @ self.weights + self.intercepts
        return np.asarray(softmax(scores, axis=1))


def fit_classifier(
    texts: Sequence[str], classes: Ints, settings: SentimentSettings
) -> Classifier | None:
    """None unless at least two classes have a few reviews with words in common."""
    learnable = np.flatnonzero(np.bincount(classes, minlength=CLASSES) >= _FEWEST_IN_A_CLASS)
    if len(learnable) < 2:
        return None
    rows = np.flatnonzero(np.isin(classes, learnable))
    vectorizer = _vectorizer(min_df=settings.min_reviews, max_features=settings.max_terms)
    try:
        features = vectorizer.fit_transform([texts[row] for row in rows.tolist()])
    except ValueError:  # no term is left
        return None
    labels = classes[rows]

    # Balancing makes the SVM heed the rare classes. A regression on its out-of-fold margins then
    # puts their true frequencies back. Both are linear, so they fold into one matrix.
    svm = LinearSVC(C=settings.svm_c, class_weight="balanced", random_state=0)
    margins = cross_val_predict(svm, features, labels, cv=_FOLDS, method="decision_function")
    calibration = LogisticRegression(C=100).fit(margins.reshape(len(rows), -1), labels)
    svm.fit(features, labels)
    # With two classes there is one margin, which speaks for the second.
    scored = learnable[-len(calibration.coef_) :]
    weights = np.zeros((features.shape[1], CLASSES), np.float32)
    weights[:, scored] = svm.coef_.T @ calibration.coef_.T
    intercepts = np.where(np.isin(np.arange(CLASSES), learnable), 0.0, -np.inf)
    intercepts[scored] = calibration.coef_ @ svm.intercept_ + calibration.intercept_
    return Classifier(
        vectorizer.get_feature_names_out().tolist(), vectorizer.idf_, weights, intercepts
    )
