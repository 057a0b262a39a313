"""Finding aspects and their sentiment in sentences that people labelled, beside simple peers."""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.datasets.files import read
from benchmarks.datasets.rare_aspects import rare_aspect_sample
from benchmarks.figures import Figure
from reviews.aspects.finding import find_mentions

_SETS = ("food", "laptops")
_KEYWORDS = {
    "price": r"pric|cost|cheap|expensive|money|value|afford|bargain|deal\b|\$|budget|buck",
    "quality": r"quality|tast|flavor|delicious|sturdy|flimsy|durab|build|built|broke|defect|solid",
    "delivery": r"ship|deliver|arriv|packag|packed",
    "service": r"support|service|warrant|customer|refund|repair",
}
_RARE_KEYWORDS = {"discounts": r"\bsale\b|discount|coupon|promo", "freshness": r"fresh|stale|expir"}
_POLARITIES = {"negative": 0, "neutral": 1, "positive": 2}


def measure(split: str = "test") -> Iterator[Figure]:
    opinions = {name: read(f"review-aspects/{name}") for name in _SETS}
    yield from _detection(opinions, split)
    yield from _polarity(opinions, split)
    yield from _rare_aspects()
    yield _speed()


def _found(texts: pd.Series) -> list[dict[str, int]]:
    """With no stars, which these sentences lack."""
    mentions = find_mentions(list(texts), [None] * len(texts))
    return [{each.aspect.name.lower(): each.sentiment for each in said} for said in mentions]


def _detection(opinions: dict[str, pd.DataFrame], split: str) -> Iterator[Figure]:
    scores = []
    for name, rows in opinions.items():
        sentences = rows.groupby("sentence_id").agg(
            text=("text", "first"), split=("split", "first"), aspects=("aspect", set)
        )
        tried = sentences[sentences.split == split]
        known = sentences[~sentences.split.isin([split, "test"])]
        found = _found(tried.text)
        features = make_union(
            TfidfVectorizer(
                ngram_range=(1, 2), min_df=2, sublinear_tf=True, token_pattern=r"\w+|\$"
            ),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=3, sublinear_tf=True),
        )
        examples, questions = features.fit_transform(known.text), features.transform(tried.text)
        for aspect, keywords in _KEYWORDS.items():
            if not any(labels := [aspect in each for each in known.aspects]):
                continue
            truth = [aspect in each for each in tried.aspects]
            own, by_keywords, by_svm = (
                f1_score(truth, guesses)
                for guesses in (
                    [aspect in each for each in found],
                    tried.text.str.contains(keywords, case=False),
                    _svm_guesses(examples, labels, questions),
                )
            )
            scores.append((own, by_keywords, by_svm))
            label = f"{name}, {aspect} ({sum(truth)} sentences), F1"
            yield Figure(label, own, "keywords", by_keywords, is_judged=False)
    own, by_keywords, by_svm = np.mean(scores, axis=0).tolist()
    yield Figure("aspects, mean F1", own, "keywords", by_keywords, target=0.70)
    yield Figure("aspects, mean F1", own, "an SVM trained on each set", by_svm)


def _svm_guesses(examples: object, labels: list[bool], questions: object) -> np.ndarray:
    svm = LinearSVC(C=0.3, class_weight="balanced", random_state=0)
    unseen = cross_val_predict(svm, examples, np.array(labels), cv=3, method="decision_function")
    cut = max(np.arange(-0.6, 0.5, 0.05), key=lambda each: f1_score(labels, unseen > each))
    return np.asarray(svm.fit(examples, labels).decision_function(questions) > cut)


def _polarity(opinions: dict[str, pd.DataFrame], split: str) -> Iterator[Figure]:
    """Of the labelled aspects that were found. VADER gets the same sentences."""
    rows = pd.concat(opinions, names=["set"]).reset_index()
    rows = rows[(rows.split == split) & rows.polarity.isin(_POLARITIES)]
    rows["truth"] = rows.polarity.map(_POLARITIES)
    of_sentence = rows.groupby(["set", "sentence_id"]).truth
    rows["is_mixed"] = of_sentence.transform("max") - of_sentence.transform("min") == 2
    rows = rows.drop_duplicates(["set", "sentence_id", "aspect", "truth"])
    rows["own"] = [
        said.get(each) for said, each in zip(_found(rows.text), rows.aspect, strict=True)
    ]
    rows = rows.dropna(subset="own")
    vader = SentimentIntensityAnalyzer()
    # VADER's negations need the contractions that the data has split.
    tones = [vader.polarity_scores(text.replace(" ' ", "'"))["compound"] for text in rows.text]
    rows["vader"] = np.digitize(tones, [-0.05, 0.05])
    for name, part in {"sentiment": rows, "in mixed sentences": rows[rows.is_mixed]}.items():
        own, peer = ((part[each] == part.truth).mean() for each in ("own", "vader"))
        yield Figure(
            f"{name} ({len(part)} mentions), accuracy", own, "VADER", peer, is_judged=False
        )
    own, peer = (f1_score(rows.truth, rows[each], average="macro") for each in ("own", "vader"))
    yield Figure("sentiment, macro-F1", own, "VADER", peer, is_judged=False)
    own, peer = (((rows[each] - rows.truth).abs() == 2).mean() for each in ("own", "vader"))
    name = "praise taken for a complaint, or the reverse"
    yield Figure(name, own, "VADER", peer, lower_is_better=True)


def _rare_aspects() -> Iterator[Figure]:
    for aspect, sample in rare_aspect_sample().groupby("aspect"):
        own = f1_score(sample.label, [aspect in each for each in _found(sample.text)])
        guesses = sample.text.str.contains(_RARE_KEYWORDS[str(aspect)], case=False)
        name = f"{aspect} ({sample.label.sum()} of {len(sample)} sentences, model-labelled), F1"
        yield Figure(name, own, "keywords", f1_score(sample.label, guesses), is_judged=False)


def _speed() -> Figure:
    reviews = read("amazon-reviews/reviews").query("bench == 1")
    texts, vader = list(reviews.title + "\n" + reviews.text), SentimentIntensityAnalyzer()
    start = time.process_time()
    find_mentions(texts, list(reviews.rating))
    middle = time.process_time()
    for text in texts:
        vader.polarity_scores(text)
    own, peer = len(texts) / (middle - start), len(texts) / (time.process_time() - middle)
    return Figure("Amazon reviews per CPU second", own, "VADER", peer, is_judged=False)
