"""When the SVM's word is enough, and how it is weighed with the transformer's when it is not."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from core.arrays import Floats, Ints, Mask
from reviews.sentiment.classifier import Classifier

# The classes' shares in a store with no reviews, and how many reviews that guess is worth.
_USUAL_SHARES = np.array([0.09, 0.09, 0.82])
_GUESS_WEIGHT = 200
# Below 1, which gives the rare classes a fairer hearing.
_SHARES_POWER = 0.8
# The two read the same words, so together they count for less than twice.
_SVM_WEIGHT = 0.4
_TRANSFORMER_DISCOUNT = 0.2
# The SVM earns trust by the examples that it has seen outside its commonest class.
_EXAMPLES_TO_BE_SURE = 300
_EXAMPLES_FOR_FULL_WEIGHT = 1000
_DOUBT_PER_EXAMPLE = 1 / 15_000
_MOST_DOUBT = 0.25
_LEAST_KNOWN_SHARE = 0.7
_FLOOR = 1e-4


def are_sure(classifier: Classifier, texts: Sequence[str], chances: Floats) -> Mask:
    examples = _rare_examples(classifier.class_counts)
    if examples < _EXAMPLES_TO_BE_SURE:
        return np.zeros(len(texts), bool)
    allowed_doubt = min(_MOST_DOUBT, _DOUBT_PER_EXAMPLE * examples)
    # Of words that it has never seen, it would only repeat that most reviews are positive.
    known = np.array([classifier.known_share(text) for text in texts])
    return np.asarray((chances.max(1) >= 1 - allowed_doubt) & (known >= _LEAST_KNOWN_SHARE))


def transformer_alone(evidence: Floats) -> Floats:
    """`evidence` is the transformer's chances, were the three classes equally common."""
    return _chances(_log(evidence), _USUAL_SHARES)


def both(evidence: Floats, svm_chances: Floats, class_counts: Ints) -> Floats:
    trust = min(1.0, _rare_examples(class_counts) / _EXAMPLES_FOR_FULL_WEIGHT)
    svm_evidence = _log(svm_chances) - _log(class_counts / class_counts.sum())
    shares = (class_counts + _GUESS_WEIGHT * _USUAL_SHARES) / (class_counts.sum() + _GUESS_WEIGHT)
    scores = (1 - _TRANSFORMER_DISCOUNT * trust) * _log(evidence)
    return _chances(scores + _SVM_WEIGHT * trust * svm_evidence, shares)


def _rare_examples(class_counts: Ints) -> int:
    return int(class_counts.sum() - class_counts.max())


def _chances(scores: Floats, shares: Floats) -> Floats:
    return np.asarray(softmax(scores + _SHARES_POWER * np.log(shares), axis=1))


def _log(chances: Floats) -> Floats:
    return np.log(np.maximum(chances, _FLOOR))
