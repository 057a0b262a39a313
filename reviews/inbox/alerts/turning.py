"""Whether a product's latest reviews are clearly worse than its earlier ones.

The test is exact, so it holds for a handful of reviews. Its windows are counted in reviews, not
days, so looking again without a new review is no new chance of a false alarm: each review adds at
most `len(WINDOWS) * LEVEL` to their expected number, however often the job runs.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints

WINDOWS = (3, 5, 10, 20, 40, 80)
MOST_EARLIER = 500
MOST_NEEDED = WINDOWS[-1] + MOST_EARLIER
LEVEL = 0.0005
# Where a negative review counts 1 and a neutral one a half. A smaller rise is not worth a mail.
LEAST_RISE = 0.15
RECENT_DAYS = 60
_FEWEST_COMPLAINTS = 2
_HARM = np.array([2, 1, 0])  # of a negative, a neutral and a positive review


class Turn(NamedTuple):
    """Counts of negative, neutral and positive reviews, and how likely so bad a run is by luck."""

    chance: float
    recent: list[int]
    earlier: list[int]


def find_turn(sentiments: Ints, ages: Floats, level: float = LEVEL) -> Turn | None:
    """The newest review comes first. Ages are in days."""
    turns = []
    for size in WINDOWS:
        if size >= len(sentiments) or ages[size - 1] > RECENT_DAYS:
            break
        recent = np.bincount(sentiments[:size], minlength=3)
        earlier = np.bincount(sentiments[size : size + MOST_EARLIER], minlength=3)
        rise = (recent @ _HARM / size - earlier @ _HARM / earlier.sum()) / 2
        if rise >= LEAST_RISE and (chance := chance_of(recent, earlier)) <= level:
            turns.append(Turn(chance, recent.tolist(), earlier.tolist()))
    return min(turns, default=None)


def chance_of(recent: Ints, earlier: Ints) -> float:
    """That as many reviews, drawn at random from both lots, would be at least as bad."""
    size, pool = int(recent.sum()), recent + earlier
    negative, neutral = np.ogrid[: size + 1, : size + 1]
    ways = sum(map(_log_choose, pool, (negative, neutral, size - negative - neutral)))
    chances = np.exp(ways - _log_choose(pool.sum(), np.array(size)))
    return float(chances[2 * negative + neutral >= recent @ _HARM].sum())


def aspect_behind(turn: Turn, complaints: Sequence[tuple[int, int]]) -> int | None:
    """The one whose complaints most exceed its usual rate. Each is (review's position, aspect)."""
    recent, earlier = sum(turn.recent), sum(turn.earlier)
    excess = {}
    for aspect in sorted({aspect for _, aspect in complaints}):
        places = [at for at, about in complaints if about == aspect and at < recent + earlier]
        now = sum(at < recent for at in places)
        usual = (len(places) - now) * recent / earlier
        if now >= _FEWEST_COMPLAINTS and now > 2 * usual:
            excess[aspect] = now - usual
    return max(excess, key=excess.__getitem__, default=None)


def _log_choose(count: int, taken: Ints) -> Floats:
    logs, within = _log_factorials(), taken.clip(0, count)
    return np.where(taken == within, logs[count] - logs[within] - logs[count - within], -np.inf)


@cache
def _log_factorials() -> Floats:
    return np.asarray(np.log(np.arange(MOST_NEEDED + 1).clip(min=1)).cumsum())
