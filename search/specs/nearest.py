"""The products that meet a query's wishes or, if none meets them all, as many as can be met."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Ints
from search.neighbours import Scores
from search.specs.table import Specs
from search.specs.wishes import FULLY, Wish

MOST_WISHES = 12


@dataclass(frozen=True)
class Nearest:
    scores: Scores
    dropped: list[Wish]


def meeting(
    wishes: Sequence[Wish], candidates: Scores, specs: Specs, prices: Ints, minor_units: int
) -> Nearest:
    """`prices` are by product id, in units of which `minor_units` make one as it is typed."""
    ids, values = candidates
    fits = [_fit(wish, ids, prices, minor_units) for wish in wishes]
    met = np.zeros(len(ids), np.uint16)
    for bit, fit in enumerate(_either_if_never_both(wishes, fits)):
        met |= (fit > 0).astype(np.uint16) << bit
    kept = 2 ** len(wishes) - 1
    if len(ids) and not (met == kept).any():
        kept = max(np.flatnonzero(np.bincount(met)).tolist(), key=lambda bits: _worth(wishes, bits))
    keep = np.flatnonzero(met == kept)
    ids, values, dropped = ids[keep], values[keep], []
    for bit, (wish, fit) in enumerate(zip(wishes, fits, strict=True)):
        if kept >> bit & 1:
            own = fit[keep]
            values = values * (np.where(own, own, FULLY) / np.float32(FULLY))
        else:
            dropped.append(wish)
            values = values * _closeness(wish, ids, specs, prices, minor_units)
    return Nearest(Scores(ids, values), dropped)


def _fit(wish: Wish, ids: Ints, prices: Ints, minor_units: int) -> Array:
    if wish.fit is not None:
        return wish.fit[ids]
    own, (low, high) = prices[ids], _limits(wish, minor_units)
    return ((own >= low) & (own <= high)) * np.uint8(FULLY)


def _limits(wish: Wish, minor_units: int) -> tuple[float, float]:
    price = wish.reading.price
    assert price
    high = np.inf if price.high is None else float(price.high * minor_units)
    return float((price.low or 0) * minor_units), high


def _either_if_never_both(wishes: Sequence[Wish], fits: Sequence[Array]) -> list[Array]:
    """Nothing is by both HP and Dell, so "hp dell" asks for either."""
    merged = list(fits)
    for attribute in {wish.attribute for wish in wishes if wish.label}:
        alike = [at for at, wish in enumerate(wishes) if wish.attribute == attribute and wish.label]
        alike = [at for at in alike if fits[at].any()] if len(alike) > 1 else []
        if len(alike) > 1 and not np.logical_and.reduce([fits[at] for at in alike]).any():
            either = np.maximum.reduce([fits[at] for at in alike])
            for at in alike:
                merged[at] = either
    return merged


def _worth(wishes: Sequence[Wish], bits: int) -> float:
    """Of equal wishes, the earlier is kept."""
    return sum(wish.weight - 0.001 * at for at, wish in enumerate(wishes) if bits >> at & 1)


def _closeness(wish: Wish, ids: Ints, specs: Specs, prices: Ints, minor_units: int) -> Floats:
    """Having asked in vain for 64 GB, the shopper sees 32 GB before 4 GB."""
    measure = wish.reading.measure
    if wish.fit is None:
        own = prices[ids].astype(np.float32)
        return _ratio(own, own.clip(*_limits(wish, minor_units)))
    if not measure or wish.attribute is None:
        return np.ones(len(ids), np.float32)
    pairs = specs.links.having(specs.glossary.facts_of(wish.attribute))
    sizes = np.nan_to_num(specs.glossary.sizes[pairs.numbers])
    # Either the shop or the shopper may have left out the unit.
    ratios = np.maximum(_ratio(sizes, measure.size), _ratio(sizes, measure.amount))
    closeness = np.zeros(len(prices), np.float32)
    np.maximum.at(closeness, pairs.products, ratios.astype(np.float32))
    return np.asarray(closeness[ids].clip(min=0.01))


def _ratio(first: Floats, second: Floats | float) -> Floats:
    first, second = first + 1e-3, second + 1e-3
    return np.asarray(np.minimum(first, second) / np.maximum(first, second))
