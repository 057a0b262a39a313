"""What training and one shopper's list cost in this process's store, beside implicit's ALS."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

from activity.models import Event
from benchmarks.figures import Figure
from benchmarks.meter import Usage, metered
from core.arrays import Ints
from marketplace.runtime import prepare_process
from recommend.history import shopper_history
from recommend.lists import Lists
from runs.models import ModelRun

_PEER = "implicit's ALS at its defaults"
_LIST = 24
_WARMING, _LONGEST, _DRAWN = 50, 200, 1000  # shoppers


@dataclass(frozen=True)
class PeerCosts:
    events: Any  # counts, by user id and listing id
    model: Any
    training: Usage


def peer_costs() -> PeerCosts:
    pairs = np.fromiter(Event.objects.values_list("user", "listing").iterator(), "i4,i4")
    events = sparse.csr_matrix((np.ones(len(pairs), np.float32), (pairs["f0"], pairs["f1"])))
    with TemporaryDirectory() as folder:
        matrix, model = Path(folder, "events.npz"), Path(folder, "model.npz")
        sparse.save_npz(matrix, events, compressed=False)
        command = [sys.executable, "-m", "benchmarks.peers.als", matrix, model]
        usage = metered(command, {**os.environ, "OPENBLAS_NUM_THREADS": "1"})
        with threadpool_limits(1):
            return PeerCosts(events, AlternatingLeastSquares.load(str(model)), usage)


def training_costs(
    label: str, run: dict[str, Any], peer: PeerCosts, *, seconds: float, megabytes: float
) -> Iterator[Figure]:
    if run["status"] != ModelRun.Status.PROMOTED:
        raise RuntimeError(f"The recommender was not fitted. {run['verdict']}")
    usage = peer.training
    for name, ours, theirs, target in (
        ("CPU seconds", run["cpu_seconds"], usage.cpu_seconds, seconds),
        ("peak MB", run["peak_memory"] / 1e6, usage.peak_bytes / 1e6, megabytes),
    ):
        name, beside = f"{label}, {name} of training", f"{_PEER}, from a ready matrix"
        yield Figure(name, ours, beside, theirs, lower_is_better=True, target=target)


def list_times(label: str, peer: PeerCosts, *, milliseconds: float) -> Iterator[Figure]:
    """Nobody is asked for twice, so no answer comes from a cache."""
    prepare_process()
    lengths = np.asarray(peer.events.sum(axis=1, dtype=float)).ravel()
    longest = np.argsort(-lengths, kind="stable")[:_LONGEST]
    lengths[longest] = 0
    # In proportion to their events, as requests come.
    drawn = np.random.default_rng(0).choice(
        len(lengths), _WARMING + _DRAWN, replace=False, p=lengths / lengths.sum()
    )

    def ours(user_id: int) -> Sequence[object]:
        return Lists(shopper_history(user_id)).for_you(limit=_LIST).entries

    def theirs(user_id: int) -> Any:
        return peer.model.recommend(user_id, peer.events[user_id], N=_LIST)[0]

    with threadpool_limits(1):
        for ask in (ours, theirs):
            _p95(ask, drawn[:_WARMING])
        for name, user_ids in (
            ("one shopper's list", drawn[_WARMING:]),
            (f"the list of the {_LONGEST} longest histories", longest),
        ):
            yield Figure(
                f"{label}, CPU ms for {name}, p95",
                _p95(ours, user_ids),
                f"{_PEER}, with no query or rules",
                _p95(theirs, user_ids),
                lower_is_better=True,
                target=milliseconds,
            )


def _p95(ask: Callable[[int], Sequence[object]], user_ids: Ints) -> float:
    spent = []
    for user_id in user_ids.tolist():
        started = time.process_time()
        if not len(ask(user_id)):
            raise RuntimeError(f"Shopper {user_id} got an empty list.")
        spent.append(1000 * (time.process_time() - started))
    return float(np.percentile(spent, 95))
