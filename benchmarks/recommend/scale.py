"""A simulated store of 1 or 10 million events: training, and one shopper's list."""

import os
from collections.abc import Iterator
from pathlib import Path

from activity.models import Event
from benchmarks.commands import train
from benchmarks.figures import Figure
from benchmarks.isolation import in_store
from benchmarks.recommend.busy_store import fill_busy_store
from benchmarks.recommend.costs import list_times, peer_costs, training_costs
from core.store import open_store

_EVENTS = {"1-million": 1_000_000, "10-million": 10_000_000}
_EVENTS_PER_PRODUCT = 20
_LINEAR = 1.25  # the most that an event may cost in the larger store, if it costs 1 in the smaller


def measure(size: str) -> Iterator[Figure]:
    figures = _in_its_store(size)
    yield from figures
    if size == "10-million":
        for large, small in zip(figures[:2], _in_its_store("1-million"), strict=False):
            yield Figure(
                f"{large.name}, as a multiple of a tenth of the store's",
                large.value / small.value,
                large.peer,
                large.peer_value / small.peer_value,
                lower_is_better=True,
                target=10 * _LINEAR,
            )


def _in_its_store(size: str) -> list[Figure]:
    kept = os.environ.get("BENCHMARK_STORES")
    return in_store(_costs, _EVENTS[size], home=str(Path(kept, size).resolve()) if kept else "")


def _costs(events: int) -> list[Figure]:
    """The two of training come first."""
    products = events // _EVENTS_PER_PRODUCT
    open_store()
    if Event.objects.count() < events:
        fill_busy_store(products, events)
    run, peer = train("recommend")["recommend"], peer_costs()
    label = f"{events:,} simulated events on {products:,} products"
    return [
        *training_costs(label, run, peer, seconds=900, megabytes=4000),
        *list_times(label, peer, milliseconds=10),
    ]
