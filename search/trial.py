"""Scoring search with no judgements: can it find a product from a few words of its title?"""

import random
from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from core.arrays import Floats
from runs.scoring import Metric, Trial, mean
from search.index import GONE, Index, ProductText, SearchSettings
from search.indexing import postings_in_memory
from search.query import find

_QUERIES = 400
_FEWEST_QUERIES = 20
_WORDS_IN_A_QUERY = 3


def known_item_trial(texts: Sequence[ProductText], settings: SearchSettings) -> Trial | None:
    chance = random.Random(0)
    sought = [at for at, text in enumerate(texts) if any(map(str.isalnum, text.title))]
    sought = chance.sample(sought, min(_QUERIES, len(sought)))
    if len(sought) < _FEWEST_QUERIES:
        return None
    queries = [_query(texts[at].title, chance, typo=n % 2 == 1) for n, at in enumerate(sought)]

    ids = np.array([text.id for text in texts])
    segment_of = np.full(ids.max() + 1, GONE)
    segment_of[ids] = 0
    index = Index(settings, [postings_in_memory(texts, settings)], segment_of)
    plain = TfidfVectorizer(token_pattern=r"\w+")
    by_term = plain.fit_transform(" ".join(astuple(text)[1:-1]) for text in texts).T.tocsr()

    ours, baseline = np.zeros((2, len(queries)))
    for case, (query, at) in enumerate(zip(queries, sought, strict=True)):
        ours[case] = _reciprocal_rank(find(index, query).scores.at(ids), at)
        baseline[case] = _reciprocal_rank((plain.transform([query]) @ by_term).toarray()[0], at)
    return Trial(
        held_out=f"{len(queries)} simulated queries: words from a title, half with a typo",
        metric=Metric("MRR@10 on simulated queries", mean),
        outcomes=ours,
        baseline="plain TF-IDF cosine",
        baseline_outcomes=baseline,
        other_scores={
            "MRR@10 without typos": mean(ours[::2]),
            "baseline's MRR@10 without typos": mean(baseline[::2]),
        },
    )


def _query(title: str, chance: random.Random, *, typo: bool) -> str:
    candidates = title.split()
    chosen = chance.sample(candidates, min(_WORDS_IN_A_QUERY, len(candidates)))
    longest = max(chosen, key=len)
    if typo and len(longest) > 3:
        at = chance.randrange(1, len(longest) - 1)
        chosen[chosen.index(longest)] = (
            longest[:at] + longest[at + 1] + longest[at] + longest[at + 2 :]
        )
    return " ".join(chosen)


def _reciprocal_rank(scores: Floats, sought: int) -> float:
    """Equal scores count against the product sought."""
    rank = int(np.count_nonzero(scores >= scores[sought]))
    return 1 / rank if rank <= 10 and scores[sought] > 0 else 0.0
