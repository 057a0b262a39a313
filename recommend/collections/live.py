"""This process's collections, with the products that were uploaded since they were found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Array, look_up, scaled_to_one
from recommend.collections.model import NO_COLLECTIONS, Collection, Collections
from recommend.live import recommender_for
from recommend.popular import popularity
from recommend.rules.latest import Latest
from runs.live import LiveModel
from search.live import Snapshot
from search.neighbours import Scores

MOST_SHOWN = 480  # of one collection's products
_MOST_NEWCOMERS = 20_000
# What being typical of the collection counts for, beside a popularity of up to 1.
_UNPOPULAR = 0.5

_stored = LiveModel("recommend", lambda fitted: Collections.stored(fitted.arrays, fitted.facts))


def live_collections() -> Collections:
    return _stored.get() or NO_COLLECTIONS


@dataclass(frozen=True, eq=False)
class Stocked:
    """A collection that has something to buy."""

    collection: Collection
    products: int
    department: int  # of most of them
    best: Scores  # its typical and popular products, the best first


class Membership:
    def __init__(self, collections: Collections, catalog: Snapshot) -> None:
        self.collections, self._catalog = collections, catalog

    @cached_property
    def members(self) -> Array:
        """A MEMBER for each product id."""
        shelf = self._catalog.shelf
        members = look_up(self.collections.members, np.arange(len(shelf.rows)))
        new = np.flatnonzero(shelf.listed & ~members["is_known"])[-_MOST_NEWCOMERS:]
        if len(new) and self.collections.all:
            members[new] = self.collections.joining(self._catalog.index.titles(new))
        return members

    @cached_property
    def stocked(self) -> dict[int, Stocked]:
        """By id, the largest first."""
        if not self.collections.all:
            return {}
        catalog = self._catalog
        ids = np.flatnonzero(catalog.shelf.buyable)
        ids = ids[np.argsort(self.members["collection"][ids], kind="stable")]
        owners, likeness = self.members["collection"][ids], self.members["likeness"][ids]
        liked = popularity(recommender_for(catalog), len(self.members))[ids]
        found = []
        for each in self.collections.all:
            own = slice(*owners.searchsorted([each.id, each.id + 1]))
            scores = likeness[own].astype(np.float32) * (_UNPOPULAR + scaled_to_one(liked[own]))
            if len(scores):
                best = Scores(ids[own], scores).best(MOST_SHOWN)
                department = int(np.bincount(catalog.shelf.departments[best.ids]).argmax())
                found.append(Stocked(each, len(scores), department, best))
        return {it.collection.id: it for it in sorted(found, key=lambda it: -it.products)}


_membership: Latest[Membership] = Latest()


def membership(catalog: Snapshot) -> Membership:
    """Worked out again only when the catalog or the model has changed."""
    collections = live_collections()
    key = collections, catalog.shelf.settled
    return _membership.get(key, lambda: Membership(collections, catalog))
