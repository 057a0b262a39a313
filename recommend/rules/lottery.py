"""Who gets the reserved places of a list: a draw among shops, which a seed decides."""

import numpy as np
from django.utils import timezone

from core.arrays import Floats, Ints, places_in_groups, scrambled

PLACES = 10
_MOST_OF_A_SHOP = 3


def seed_for_today(owner: int) -> int:
    """`owner` is a shopper, or the product whose page has the list."""
    return hash((owner, timezone.now().toordinal()))  # of numbers, so the same in every process


def winners(ids: Ints, shops: Ints, fits: Floats, seed: int) -> Ints:
    """Their positions, first place first.

    Each shop has one ticket, however many products it enters, and wins in proportion to the fit
    of its best. A second draw, by fit too, says with which. No shop wins again until all have.
    """
    luck = _luck(np.concatenate([ids, ~shops]), seed)
    best_fits = np.zeros(shops.max(initial=0) + 1)
    np.maximum.at(best_fits, shops, fits)
    order = np.argsort(-fits * luck[: len(ids)], kind="stable")
    rounds = places_in_groups(shops[order])
    order, rounds = order[rounds < _MOST_OF_A_SHOP], rounds[rounds < _MOST_OF_A_SHOP]
    tickets = best_fits[shops[order]] * luck[len(ids) :][order]
    return order[np.lexsort([-tickets, rounds])[:PLACES]]


def _luck(entrants: Ints, seed: int) -> Floats:
    """Of weights times these, each is the highest with a chance in proportion to the weight."""
    bits = scrambled(entrants.astype(np.uint64) ^ scrambled(np.array([seed % 2**63])))
    return np.asarray(-1 / np.log(((bits >> np.uint64(12)) + 0.5) / 2**52))
