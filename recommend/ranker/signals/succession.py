"""Tables of what follows what in time."""

from typing import TYPE_CHECKING, Any

from recommend.steps import DAY
from search.neighbours import SparseRows

if TYPE_CHECKING:
    from recommend.ranker.past import Past

_HALF_LIFE = 30 * DAY


def follows(past: "Past") -> SparseRows:
    return _kept(past, past.successions, 2)


def precedes(past: "Past") -> SparseRows:
    return _kept(past, past.successions.T, 1)


def follows_same_day(past: "Past") -> SparseRows:
    return _kept(past, past.same_day, 1)


def precedes_same_day(past: "Past") -> SparseRows:
    return _kept(past, past.same_day.T, 1)


def follows_lately(past: "Past") -> SparseRows:
    def weight(between: int, earlier: Any, later: Any) -> Any:
        return 0.9**between * 0.5 ** ((past.now - later).clip(min=0) / _HALF_LIFE)

    return _kept(past, past.pairs(weight), 1)


def _kept(past: "Past", pairs: Any, times_the_neighbours: int) -> SparseRows:
    return past.strongest(past.damped(pairs), times_the_neighbours * past.settings.neighbours)
