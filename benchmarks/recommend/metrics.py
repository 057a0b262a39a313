"""How good each customer's first ten are."""

from collections.abc import Sequence

import numpy as np

from benchmarks.recommend.protocols import Split
from core.arrays import Floats, Ints

TOP = 10

# A customer's first ten: each product's rank, from 1.
Answer = dict[int, int]


def first_ten(products: Ints, scores: Floats) -> Answer:
    """Products of equal score all take the worst of their ranks, so a tie never helps."""
    if len(scores) > TOP:
        kept = scores > np.partition(scores, -TOP - 1)[-TOP - 1]
        products, scores = products[kept], scores[kept]
    ranks = (scores >= scores[:, None]).sum(axis=1)
    return dict(zip(products.tolist(), ranks.tolist(), strict=True))


def gains(answers: Sequence[Answer], split: Split) -> Floats:
    """By customer. Their mean is NDCG@10, and the share above zero is HR@10."""
    pairs = zip(answers, split.targets, strict=True)
    ranks = np.array([answer.get(target, np.inf) for answer, target in pairs])
    return np.asarray(1 / np.log2(ranks + 1))


def ndcg(answers: Sequence[Answer], split: Split) -> float:
    return float(gains(answers, split).mean())


def other_metrics(answers: Sequence[Answer], split: Split) -> dict[str, float]:
    """Precision, recall and F1 count every held-out product, and are means over customers."""
    pairs = zip(answers, split.later, strict=True)
    hits = np.array([len(answer.keys() & later.tolist()) for answer, later in pairs])
    wanted = np.array([len(later) for later in split.later])
    return {
        "HR@10": float(np.mean(gains(answers, split) > 0)),
        "precision@10": float(np.mean(hits / TOP)),
        "recall@10": float(np.mean(hits / wanted)),
        "F1@10": float(np.mean(2 * hits / (TOP + wanted))),
        "catalog coverage": len(set().union(*answers)) / len(split.known.catalog),
    }
