"""False alarms and detection of the alert, on simulated streams of reviews, looked at daily."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from scipy.stats import hypergeom

from benchmarks.figures import Figure
from core.arrays import Floats, Ints
from reviews.inbox.alerts.turning import MOST_NEEDED, RECENT_DAYS, find_turn

Detector = Callable[[Ints, Floats], bool]

_STREAMS = 60  # for each mix and rate
_YEAR, _HISTORY_DAYS = 365, 180
_RATES = (0.2, 1, 5)  # reviews a day
_MIXES = ((0.05, 0.07, 0.88), (0.11, 0.12, 0.77), (0.25, 0.15, 0.60))
_RISES = (0.2, 0.4)  # of the negative share
_PEER = "Fisher's test of the last 30 days, at 5%"


def measure() -> Iterator[Figure]:
    for rate in _RATES:
        rng = np.random.default_rng(round(10 * rate))
        steady = [_stream(rng, rate, mix, 0, _YEAR) for mix in _MIXES * _STREAMS]
        ours, theirs = (
            float(np.mean([len(_alarms(each, *stream, _YEAR)) for stream in steady]))
            for each in (_product, _peer)
        )
        name = f"simulated, {rate} reviews a day"
        yield Figure(f"{name}: false alerts a product-year", ours, _PEER, theirs, True)
        for rise in _RISES:
            turned = [
                _stream(rng, rate, mix, rise, RECENT_DAYS)
                for mix, _ in product(_MIXES, range(_STREAMS))
            ]
            found, found_by_peer = (
                [days[0] for stream in turned if (days := _alarms(each, *stream, RECENT_DAYS))]
                for each in (_product, _peer)
            )
            about = f"{name}, {100 * rise:.0f} points more negative"
            shares = len(found) / len(turned), len(found_by_peer) / len(turned)
            yield Figure(f"{about}: found in 60 days", shares[0], _PEER, shares[1], is_judged=False)
            waits = float(np.median(found)), float(np.median(found_by_peer))
            yield Figure(
                f"{about}: median days, if found", waits[0], _PEER, waits[1], is_judged=False
            )


def _stream(
    rng: np.random.Generator, rate: float, mix: tuple[float, ...], rise: float, days: int
) -> tuple[Ints, Floats]:
    """Sentiments and their days. The mix changes on day 0, which is when the watch begins."""
    count = rng.poisson(rate * (_HISTORY_DAYS + days))
    times = np.sort(rng.uniform(-_HISTORY_DAYS, days, count))
    later = rng.choice(3, count, p=np.add(mix, (rise, 0, -rise)))
    return np.where(times < 0, rng.choice(3, count, p=mix), later), times


def _alarms(has_turned: Detector, sentiments: Ints, times: Floats, days: int) -> list[int]:
    """Both stay quiet for a time after an alert, as the product does."""
    alarms: list[int] = []
    for day in range(1, days + 1):
        known = int(times.searchsorted(day))
        is_quiet = alarms and day - alarms[-1] < RECENT_DAYS
        if not is_quiet and has_turned(sentiments[:known][::-1], day - times[:known][::-1]):
            alarms.append(day)
    return alarms


def _product(sentiments: Ints, ages: Floats) -> bool:
    return find_turn(sentiments[:MOST_NEEDED], ages[:MOST_NEEDED]) is not None


def _peer(sentiments: Ints, ages: Floats) -> bool:
    recent, is_negative = int(ages.searchsorted(30)), sentiments == 0
    lately, ever = int(is_negative[:recent].sum()), int(is_negative.sum())
    if lately * len(ages) <= ever * recent:  # no worse than usual
        return False
    return bool(hypergeom.sf(lately - 1, len(ages), ever, recent) <= 0.05)
