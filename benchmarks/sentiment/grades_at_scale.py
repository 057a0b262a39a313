"""What a night's grading costs, in a simulated store and in one a tenth of its size."""

import resource
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.datasets.simulated_trade import simulate_trade
from benchmarks.figures import Figure
from benchmarks.isolation import in_store
from core.store import open_store
from reviews.grades.nightly import grade_shops

_SHOPS, _LINES = 1000, 1_000_000


def measure() -> Iterator[Figure]:
    large, small = (_costs(_SHOPS // share, _LINES // share) for share in (1, 10))
    for unit, value, peer in zip(("CPU s", "peak MB"), large, small, strict=True):
        name = f"grading {_SHOPS:,} shops with {_LINES:,} order lines (simulated), {unit}"
        yield Figure(name, value, "a tenth of both", peer, lower_is_better=True, is_judged=False)


def _costs(shops: int, lines: int) -> tuple[float, float]:
    with TemporaryDirectory(prefix="marketplace-benchmark-") as home:
        in_store(_fill, shops, lines, home=home)
        return in_store(_grade, home=home)


def _fill(shops: int, lines: int) -> None:
    open_store()
    simulate_trade(shops, lines)


def _grade() -> tuple[float, float]:
    started = time.process_time()
    assert grade_shops().held_out, "the model was tried"
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
