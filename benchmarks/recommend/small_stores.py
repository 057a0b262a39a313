"""Stores with 500 events, cut from Beauty and Toys."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.figures import Figure
from benchmarks.isolation import in_store
from benchmarks.recommend.metrics import gains
from benchmarks.recommend.peers import IMPLICIT, POPULARITY, SURPRISE, TEXT, answers_of
from benchmarks.recommend.protocols import SMALL_STORE_EVENTS, Split, last_left_out, small_store
from benchmarks.recommend.shopping import beauty, toys
from benchmarks.recommend.store import Store

_SEEDS = range(3)
_PEERS = (*IMPLICIT, SURPRISE, POPULARITY, TEXT)
_SCORE, _SHOWN = "the recommendation score", "the list that shoppers see"


def measure() -> Iterator[Figure]:
    splits = [small_store(shopping, seed) for shopping in (beauty(), toys()) for seed in _SEEDS]
    cases = pd.concat(in_store(_gains, split) for split in splits)
    label = f"{len(splits)} stores of {SMALL_STORE_EVENTS} events, {len(cases):,} shoppers"
    scores = cases.mean()
    best = scores[[peer.name for peer in _PEERS]].idxmax()
    for ours, peer in [*((_SCORE, peer.name) for peer in _PEERS), (_SHOWN, best)]:
        name = f"{label}, NDCG@10 of {ours}"
        yield Figure(name, float(scores[ours]), peer, float(scores[peer]), is_judged=False)


def _gains(split: Split) -> pd.DataFrame:
    store = Store(split)
    store.train()
    answers = {_SCORE: store.answers(store.replayed()), _SHOWN: store.shown()}
    for peer in _PEERS:
        answers[peer.name] = answers_of(peer.tuned(split, last_left_out), split)
    return pd.DataFrame({name: gains(each, split) for name, each in answers.items()})
