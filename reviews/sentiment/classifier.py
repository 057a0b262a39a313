"""The sentiment classifier: linear SVMs on TF-IDF words and word pairs, calibrated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

from core.arrays import Floats, Ints
from reviews.sentiment.stars import CLASS_BOUNDS

CLASSES = 3  # negative, neutral, positive
_FOLDS = 3
_FEWEST_IN_A_CLASS = _FOLDS
# Each SVM learns whether the stars reach one of these, so four stars teach other words than five.
_CUTS = (1.5, *CLASS_BOUNDS, 4.5)
_TITLE_WEIGHT = 0.4
_WORD = re.compile(r"\w+(?:'\w+)?|[!?]")


@dataclass(frozen=True)
class SentimentSettings:
    svm_c: float = 0.2
    # A word or pair counts once it is in this many reviews.
    min_reviews: int = 2
    max_terms: int = 300_000


def star_classes(ratings: Floats) -> Ints:
    return np.digitize(ratings, CLASS_BOUNDS)


def full_text(title: str, text: str) -> str:
    return f"{title}. {text}" if title and text else title or text


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def _vectorizer(**options: Any) -> Any:
    return TfidfVectorizer(
        tokenizer=_words,
        token_pattern=None,
        ngram_range=(1, 2),
        sublinear_tf=True,
        dtype=np.float32,
        **options,
    )


def _with_titles(whole: Any, titles: Sequence[str], vectorizer: Any) -> Any:
    """A title sums a review up, so its terms get a second weight of their own."""
    return sparse.hstack([whole, _TITLE_WEIGHT * vectorizer.transform(titles)], format="csr")


@dataclass(frozen=True)
class Classifier:
    terms: list[str]
    rarity: Floats
    weights: Floats  # each term anywhere and then each in the title, by class
    intercepts: Floats
    class_counts: Ints  # of the reviews that it learned from

    @cached_property
    def _vectorizer(self) -> Any:
        vectorizer = _vectorizer(vocabulary=self.terms)
        vectorizer.idf_ = self.rarity
        return vectorizer

    def probabilities(self, texts: Sequence[str], titles: Sequence[str] = ()) -> Floats:
        """A text includes its title: see `full_text`."""
        whole = self._vectorizer.transform(texts)
        features = _with_titles(whole, titles or [""] * len(texts), self._vectorizer)
        return np.asarray(softmax(features @ self.weights + self.intercepts, axis=1))

    def known_share(self, text: str) -> float:
        """Of the text's words. It is low for another language, or for emoji."""
        words = [word for word in _words(text) if word not in "!?"]
        return sum(word in self._vectorizer.vocabulary_ for word in words) / max(len(words), 1)


def fit_classifier(
    texts: Sequence[str], titles: Sequence[str], ratings: Floats, settings: SentimentSettings
) -> Classifier | None:
    """None unless at least two classes have a few reviews with words in common."""
    classes = star_classes(ratings)
    counts = np.bincount(classes, minlength=CLASSES)
    learnable = np.flatnonzero(counts >= _FEWEST_IN_A_CLASS)
    if len(learnable) < 2:
        return None
    vectorizer = _vectorizer(min_df=settings.min_reviews, max_features=settings.max_terms)
    try:
        whole = vectorizer.fit_transform(texts)
    except ValueError:  # no term is left
        return None
    rows = np.isin(classes, learnable)
    features = _with_titles(whole, titles, vectorizer)[rows]
    ratings, classes = ratings[rows], classes[rows]

    # Balancing makes the SVMs heed the rare stars. A regression on their out-of-fold margins then
    # puts the true frequencies back. Both are linear, so they fold into one matrix.
    margins = np.zeros((len(classes), len(_CUTS)))
    for seen, unseen in StratifiedKFold(_FOLDS).split(margins, classes):
        slopes, offsets = _fit_cuts(features[seen], ratings[seen], settings)
        margins[unseen] = features[unseen] @ slopes + offsets
    calibration = LogisticRegression(C=10, max_iter=500).fit(margins, classes)
    slopes, offsets = _fit_cuts(features, ratings, settings)
    # With two classes there is one score, which speaks for the second.
    scored = learnable[-len(calibration.coef_) :]
    weights = np.zeros((features.shape[1], CLASSES), np.float32)
    weights[:, scored] = slopes @ calibration.coef_.T
    intercepts = np.where(counts >= _FEWEST_IN_A_CLASS, 0.0, -np.inf)
    intercepts[scored] = calibration.coef_ @ offsets + calibration.intercept_
    terms = vectorizer.get_feature_names_out().tolist()
    return Classifier(terms, vectorizer.idf_, weights, intercepts, counts)


def _fit_cuts(features: Any, ratings: Floats, settings: SentimentSettings) -> tuple[Floats, Floats]:
    """One SVM for each cut. Terms are first scaled by how one-sided they are, as in NBSVM."""
    slopes, offsets = np.zeros((features.shape[1], len(_CUTS))), np.zeros(len(_CUTS))
    for at, cut in enumerate(_CUTS):
        reaches = ratings >= cut
        if reaches.all() or not reaches.any():
            continue
        above, below = (1 + features[side].getnnz(axis=0) for side in (reaches, ~reaches))
        scale = np.sqrt(np.abs(np.log(above / above.sum() * below.sum() / below)))
        svm = LinearSVC(C=settings.svm_c, class_weight="balanced", tol=0.01, random_state=0)
        svm.fit(features @ sparse.diags(scale), reaches)
        slopes[:, at], offsets[at] = svm.coef_[0] * scale, svm.intercept_[0]
    return slopes, offsets
