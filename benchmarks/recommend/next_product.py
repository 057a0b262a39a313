"""How high each shopper's next product is ranked, beside the usual libraries."""

from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.recommend.costs import list_times, peer_costs, training_costs
from benchmarks.recommend.metrics import Answer, ndcg, other_metrics
from benchmarks.recommend.peers import IMPLICIT, POPULARITY, SURPRISE, answers_of
from benchmarks.recommend.protocols import Split, last_left_out, same_day_shuffled, time_cut
from benchmarks.recommend.shopping import DATA_SETS
from benchmarks.recommend.store import Store

# Each with the way in which the peers' validation rows are taken from what it leaves.
_PROTOCOLS = {
    "last": (last_left_out, last_left_out),
    "same-day": (same_day_shuffled, last_left_out),
    "time-cut": (time_cut, time_cut),
}
_WORDS = {"last": "last left out", "same-day": "same-day rows shuffled", "time-cut": "time cut"}
_TARGETS = {
    ("beauty", "last"): 0.088,
    ("toys", "last"): 0.104,
    ("retailrocket", "last"): 0.060,
    ("beauty", "time-cut"): 0.048,
    ("toys", "time-cut"): 0.040,
}
_TWICE_IMPLICIT = {("beauty", "last"), ("toys", "last")}
_SHOWN_SHARE = 0.9


def measure(data: str, protocol: str = "last") -> Iterator[Figure]:
    hold_out, validation = _PROTOCOLS[protocol]
    split, label = hold_out(DATA_SETS[data]()), f"{data.title()}, {_WORDS[protocol]}"
    store = Store(split)
    run = store.train()
    if (data, protocol) == ("beauty", "last"):
        peer = peer_costs()
        yield from training_costs("Beauty", run, peer, seconds=30, megabytes=1000)
        yield from list_times("Beauty", peer, milliseconds=5)

    peers = {
        peer.name: answers_of(peer.tuned(split, validation), split)
        for peer in (*IMPLICIT, SURPRISE, POPULARITY)
    }
    theirs = {name: ndcg(answers, split) for name, answers in peers.items()}
    best = max((peer.name for peer in IMPLICIT), key=theirs.__getitem__)
    # A time cut asks what shoppers do on coming back; the others, what they go on to.
    answers = store.answers(store.histories if protocol == "time-cut" else store.replayed())
    ours, name = ndcg(answers, split), f"{label}, NDCG@10 of the recommendation score"
    for peer_name, score in theirs.items():
        target = _TARGETS.get((data, protocol)) if peer_name == best else None
        yield Figure(name, ours, peer_name, score, target=target)
    twice = (data, protocol) in _TWICE_IMPLICIT
    times = f"{label}, times the best of implicit"
    yield Figure(times, ours / theirs[best], best, 1, target=2 if twice else None)
    yield from _others(f"{label}, the score's", answers, best, peers[best], split)

    if protocol != "same-day":
        scores, shown = {"the score": ours}, store.shown()
        if protocol == "last":
            today = scores["the score asked today"] = ndcg(store.answers(store.histories), split)
            yield Figure(f"{label}, NDCG@10 of the score asked today", today, best, theirs[best])
        seen, name = ndcg(shown, split), f"{label}, NDCG@10 of the list that shoppers see today"
        yield Figure(name, seen, best, theirs[best])
        for whole, score in scores.items():
            yield Figure(f"{name}, as a share", seen / score, whole, 1, target=_SHOWN_SHARE)
        yield from _others(f"{label}, this list's", shown, best, peers[best], split)


def _others(
    label: str, ours: list[Answer], peer: str, theirs: list[Answer], split: Split
) -> Iterator[Figure]:
    peer_values = other_metrics(theirs, split)
    for name, value in other_metrics(ours, split).items():
        yield Figure(f"{label} {name}", value, peer, peer_values[name], is_judged=False)
