"""The store's lists for one shopper.

Each finds its candidates, and the hybrid score orders them. Suggestions also pass the rules in
`rules/`; results of a search, a category or a shop do not, as they must hold every match.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from django.conf import settings

from catalog.models import Product
from core.arrays import Floats, Ints, Mask, scaled_to_one
from recommend.hybrid import PAGE_SIZE, Ranking, rank
from recommend.live import recommender_for, taste_of
from recommend.personal import Personal
from recommend.popular import popularity, softened
from recommend.ranker.taste import Taste
from recommend.reasons import Reason
from recommend.rules.lottery import seed_for_today
from recommend.rules.showing import Draw, Showing, Shown, Suggestions
from recommend.similar import similar_products
from recommend.steps import Act, History
from recommend.strangers import shown_to_a_stranger
from search.live import Snapshot, live_catalog
from search.neighbours import Scores
from shops.delivery.coverage import coverage_of
from shops.delivery.zones import Destination

# How far these can move a product that is relevant for another reason.
TASTE_SHARE = 0.1
POPULARITY_SHARE = 0.05
# In a category or a shop, what being in stock counts for beside a popularity of up to 1.
_HAVING_IT = 0.25


class Lists:
    def __init__(
        self,
        history: History,
        catalog: Snapshot | None = None,
        *,
        destination: Destination | None = None,
    ) -> None:
        self.history = history
        self.catalog = catalog or live_catalog.get()
        self.shelf = self.catalog.shelf
        self._recommender = recommender_for(self.catalog)
        self._destination = destination or Destination(settings.COUNTRY)

    @property
    def is_personal(self) -> bool:
        return len(self.history.steps) > 0 and bool(self._personal)

    @property
    def has_popularity(self) -> bool:
        return bool(self._popularity.any())

    def shown(
        self,
        candidates: Scores,
        reasons: Callable[[Ints], list[Reason]],
        *,
        limit: int,
        offset: int = 0,
        without: Sequence[int] | Ints = (),
        draw: Draw | None = None,
    ) -> Ranking:
        """A window on any list of suggestions, by the hybrid score and the rules of all lists."""
        found = Suggestions(candidates, reasons, draw)
        return self._showing.shown(found, without).window(limit, offset)

    def own_suggestions(self) -> Suggestions | None:
        """The candidates of `for_you`, if they are this shopper's own."""
        return self._personal.everywhere() if self.is_personal else None

    def for_you(
        self, *, limit: int, offset: int = 0, without: Sequence[int] | Ints = ()
    ) -> Ranking:
        """What can be bought now and is new to the shopper. A stranger gets what is popular."""
        return self._for_you(without).window(limit, offset)

    def for_you_ids(self, *, limit: int) -> list[int]:
        """The same list, without the work of its scores and reasons."""
        return self._for_you(()).first_ids(limit)

    def for_you_among(
        self, ids: Ints, *, limit: int, without: Sequence[int] | Ints = ()
    ) -> Ranking:
        """Where the shopper's history leads, among these products, whose ids must ascend."""
        if not self.is_personal:
            return Ranking([], 0)
        return self._showing.shown(self._personal.among(ids), without).window(limit)

    def similar_to(self, product: Product, *, limit: int, offset: int = 0) -> Ranking:
        """Nudged as search results are. Its draw is by product and day, and the same for all."""
        similar = similar_products(self.catalog, self._recommender, product.id)
        ids, relevance = similar.likeness.ids, self._nudged_by_popularity(similar.likeness)
        if len(self.history.steps) and (taste := self.taste.against_each_other(ids)) is not None:
            relevance = _nudged(relevance, softened(taste), TASTE_SHARE)
        draw = Draw(similar.likeness.values, seed_for_today(product.id))
        found = Suggestions(Scores(ids, relevance), similar.reasons, draw, is_match=True)
        return self._showing.shown(found, [product.id]).window(limit, offset)

    def browsing(self, ids: Ints, in_stock: Mask, *, limit: int, offset: int = 0) -> Ranking:
        """A category's or a shop's products: popularity fills each page, and taste orders it."""

        def to_taste(at: Ints) -> Floats:
            return (self._page_taste(ids, at) + _HAVING_IT) / (1 + _HAVING_IT) * in_stock[at]

        return rank(
            self.shelf,
            Scores(ids, (self._popularity[ids] + np.float32(_HAVING_IT)) * in_stock),
            limit=limit,
            offset=offset,
            personal=to_taste if self._has_taste else None,
        )

    def matching(self, found: Scores, *, limit: int, offset: int = 0) -> Ranking:
        """Products that a search has found, nudged by popularity and taste."""
        ids = found.ids
        relevance = self._nudged_by_popularity(found)

        def to_taste(at: Ints) -> Floats:
            return _nudged(relevance[at], self._page_taste(ids, at), TASTE_SHARE)

        return rank(
            self.shelf,
            Scores(ids, relevance),
            limit=limit,
            offset=offset,
            is_match=True,
            personal=to_taste if self._has_taste else None,
        )

    @cached_property
    def taste(self) -> Taste:
        return taste_of(self.history, self.catalog)

    @property
    def _has_taste(self) -> bool:
        return len(self.history.steps) > 0 and len(self.taste.leads.ids) > 0

    @cached_property
    def _showing(self) -> Showing:
        steps = self.history.steps
        dismissed = steps["item"][steps["act"] == Act.DISMISS]
        return Showing(self.catalog, self._recommender, coverage_of(self._destination), dismissed)

    @cached_property
    def _personal(self) -> Personal:
        return Personal(self._showing, self.history, self.taste)

    @cached_property
    def _popularity(self) -> Floats:
        return popularity(self._recommender, len(self.shelf.rows))

    def _for_you(self, without: Sequence[int] | Ints) -> Shown:
        if self.is_personal:
            return self._showing.shown(self._personal.everywhere(), without)
        left_out = np.append(self.history.seen, without)
        return shown_to_a_stranger(
            self._showing, left_out, lambda ids: self.taste.despite_dislikes(ids)
        )

    def _taste(self, ids: Ints) -> Floats:
        return softened(self.taste.of(ids))

    def _page_taste(self, ids: Ints, at: Ints) -> Floats:
        """Page by page, so that it is the same whatever window is asked for."""
        pages = np.split(ids[at], range(PAGE_SIZE, len(at), PAGE_SIZE))
        return np.concatenate(list(map(self._taste, pages)))

    def _nudged_by_popularity(self, found: Scores) -> Floats:
        popular = scaled_to_one(self._popularity.take(found.ids, mode="clip"))
        return scaled_to_one(_nudged(found.values, popular, POPULARITY_SHARE))


def _nudged(relevance: Floats, by: Floats, share: float) -> Floats:
    return np.asarray(relevance * (1 - share + share * by))
