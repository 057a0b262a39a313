"""A simulated year of shopping in a catalog of any size."""

import numpy as np
import pandas as pd

from core.arrays import Ints, Mask

_START = int(pd.Timestamp("2025-01-01", tz="UTC").timestamp())
_YEAR = 365 * 86_400
_VISITS_PER_SHOPPER = 3
_VIEWS_PER_VISIT = 4
_OWN_CATEGORIES = 3
_STRAYS = 0.3  # the share of visits outside the shopper's own categories
_MOVES_NEARBY = 0.4  # the share of views that go on to a neighbour of the product before
_CARTED, _BOUGHT = 0.15, 0.5


def simulated_events(categories: Ints, count: int, seed: int = 0) -> pd.DataFrame:
    """In time order: shopper, product (a position in `categories`), time, kind, visit.

    A visit stays in one category, where products' popularity falls with their rank. Some views
    become cart additions, and some of those purchases. Shoppers' activity has a long tail.
    """
    chance = np.random.default_rng(seed)
    visits = int(1.05 * count / (_VIEWS_PER_VISIT * (1 + _CARTED * (1 + _BOUGHT)))) + 100
    shoppers, category = _visits(categories, visits, chance)
    visit = np.repeat(np.arange(visits), chance.geometric(1 / _VIEWS_PER_VISIT, visits))
    step = np.arange(len(visit)) - np.searchsorted(visit, visit)
    product = _viewed(categories, category[visit], step > 0, chance)
    time = _START + chance.integers(_YEAR, size=visits)[visit] + 60 * step

    luck = chance.random(len(visit))
    kinds = [np.flatnonzero(luck < share) for share in (1, _CARTED, _CARTED * _BOUGHT)]
    view, kind = np.concatenate(kinds), np.repeat([0, 1, 2], [len(each) for each in kinds])
    time = time[view] + np.array([0, 30, 3600])[kind]
    order = np.argsort(time, kind="stable")[:count]
    view = view[order]
    return pd.DataFrame(
        {
            "shopper": shoppers[visit[view]],
            "product": product[view],
            "time": time[order],
            "kind": kind[order],
            "visit": visit[view],
        }
    )


def simulated_ratings(events: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """A quarter of purchases, ten days later: shopper, product, time, rating."""
    chance = np.random.default_rng(seed)
    rated = events[events.kind == 2].drop_duplicates(["shopper", "product"])
    rated = rated.sample(frac=0.25, random_state=seed).sort_index()
    stars = chance.normal(4.3, 0.8, len(rated))
    for column in ("shopper", "product"):
        stars += chance.normal(0, 0.4, events[column].max() + 1)[rated[column]]
    return rated[["shopper", "product"]].assign(
        time=rated.time + 10 * 86_400, rating=stars.round().clip(1, 5).astype(int)
    )


def _visits(categories: Ints, count: int, chance: np.random.Generator) -> tuple[Ints, Ints]:
    """Each visit's shopper and category."""
    activity = chance.lognormal(0, 1.5, count // _VISITS_PER_SHOPPER).clip(max=1000)
    shoppers = chance.choice(len(activity), count, p=activity / activity.sum())
    own = chance.choice(categories, (len(activity), _OWN_CATEGORIES))
    usual = own[shoppers, chance.integers(_OWN_CATEGORIES, size=count)]
    category = np.where(chance.random(count) < _STRAYS, chance.choice(categories, count), usual)
    return np.unique(shoppers, return_inverse=True)[1], category


def _viewed(categories: Ints, category: Ints, goes_on: Mask, chance: np.random.Generator) -> Ints:
    sizes = np.bincount(categories)
    size = sizes[category]
    rank = ((size + 1) ** chance.random(len(size))).astype(int) - 1  # Zipf's law
    nearby = np.flatnonzero(goes_on & (chance.random(len(size)) < _MOVES_NEARBY))
    rank[nearby] = (rank[nearby - 1] + chance.geometric(0.3, len(nearby))) % size[nearby]
    by_category = np.argsort(categories, kind="stable")
    return np.asarray(by_category[(np.cumsum(sizes) - sizes)[category] + rank])
