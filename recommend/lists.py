"""The store's lists for one shopper: each finds its candidates, and `hybrid.rank` orders them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from catalog.models import Product
from core.arrays import Floats, Ints, Mask, look_up, scaled_to_one
from recommend.hybrid import PAGE_SIZE, Ranking, rank
from recommend.live import recommender_for, taste_of
from recommend.popular import (
    most_popular,
    popular_across_departments,
    popularity,
    softened,
)
from recommend.ranker.taste import Taste
from recommend.reasons import Reason, Why
from recommend.steps import Act, History
from recommend.weights.live import suggestion_weights
from search.live import Snapshot, live_catalog
from search.neighbours import Scores, total
from search.query import find

# How far these can move a product that is relevant for another reason.
TASTE_SHARE = 0.1
POPULARITY_SHARE = 0.05
# In a category or a shop, what being in stock counts for beside a popularity of up to 1.
_HAVING_IT = 0.25
_POPULAR_CANDIDATES = 200
_SIMILAR_CANDIDATES = 50


class Lists:
    def __init__(self, history: History, catalog: Snapshot | None = None) -> None:
        self.history = history
        self.catalog = catalog or live_catalog.get()
        self.shelf = self.catalog.shelf
        self._recommender = recommender_for(self.catalog)

    @property
    def is_personal(self) -> bool:
        return len(self.taste.leads.ids) > 0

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
    ) -> Ranking:
        """A window on any list of suggestions, by the hybrid score and the rules of all lists."""
        ids, at = np.unique(candidates.ids, return_index=True)
        unwanted = np.append(self.history.having(Act.DISMISS), without)
        keep = look_up(self.shelf.buyable, ids) & ~np.isin(ids, unwanted)
        kept = Scores(ids[keep], candidates.values[at[keep]])
        ranking = rank(self.shelf, kept, limit=limit, offset=offset, weights=suggestion_weights())
        whys = reasons(np.array([entry.product_id for entry in ranking.entries], np.int64))
        pairs = zip(ranking.entries, whys, strict=True)
        return Ranking([replace(entry, reason=why) for entry, why in pairs], ranking.total)

    def for_you(self, *, limit: int, offset: int = 0) -> Ranking:
        """What can be bought now and is new to the shopper. A stranger gets what is popular."""
        seen = self.history.seen
        if not self.is_personal:
            ids, interest = popular_across_departments(self._recommender, self.shelf.settled)
            new = ~np.isin(ids, seen) & self.shelf.buyable[ids]
            found = Scores(ids[new], interest[new])
            return self.shown(found, self._plain_reasons, limit=limit, offset=offset)
        wanted = max(_POPULAR_CANDIDATES, offset + limit) + len(seen)
        popular = most_popular(self._recommender, self.shelf.settled)[:wanted]
        ids = np.sort(
            np.concatenate([self.taste.leads.ids, popular[self.taste.leads.at(popular) == 0]])
        )
        ids = ids[look_up(self.shelf.buyable, ids) & ~np.isin(ids, seen)]
        return self._recommended(ids, limit, offset)

    def for_you_among(self, ids: Ints, *, limit: int) -> Ranking:
        """Where the shopper's history leads, among these products, whose ids must ascend."""
        leads = self.taste.leads.ids[~np.isin(self.taste.leads.ids, self.history.seen)]
        leads = leads[Scores(ids, np.ones(len(ids), bool)).at(leads) > 0]
        return self._recommended(leads[self.shelf.buyable[leads]], limit, 0)

    def browsing(self, ids: Ints, in_stock: Mask, *, limit: int, offset: int = 0) -> Ranking:
        """A category's or a shop's products: popularity fills each page, and taste orders it."""

        def to_taste(at: Ints) -> Floats:
            return (self._page_taste(ids, at) + _HAVING_IT) / (1 + _HAVING_IT) * in_stock[at]

        return rank(
            self.shelf,
            Scores(ids, (self._popularity[ids] + np.float32(_HAVING_IT)) * in_stock),
            limit=limit,
            offset=offset,
            personal=to_taste if self.is_personal else None,
        )

    def matching(self, found: Scores, *, limit: int, offset: int = 0) -> Ranking:
        """Products that a search or a likeness has found, nudged by popularity and taste."""
        ids = found.ids
        nudge = 1 - POPULARITY_SHARE + POPULARITY_SHARE * scaled_to_one(self._popularity[ids])
        relevance = scaled_to_one(found.values * nudge)

        def to_taste(at: Ints) -> Floats:
            taste = self._page_taste(ids, at)
            return np.asarray(relevance[at] * (1 - TASTE_SHARE + TASTE_SHARE * taste))

        return rank(
            self.shelf,
            Scores(ids, relevance),
            limit=limit,
            offset=offset,
            is_match=True,
            personal=to_taste if self.is_personal else None,
        )

    def similar_to(self, product: Product, *, limit: int, offset: int = 0) -> Ranking:
        """Alike in text, and more so if the same shoppers chose both."""
        text = self.catalog.base.similar.row(product.id)
        if not len(text.ids) or self.catalog.is_reworded(product.id):  # newer than the model
            ids, values = find(self.catalog.index, product.title, weakest_share=0).scores
            text = Scores(ids, values * (ids != product.id)).best(_SIMILAR_CANDIDATES)
        chosen = self._recommender.together.row(product.id)
        ids, likeness = total(
            [
                Scores(text.ids, scaled_to_one(text.values)),
                Scores(chosen.ids, 0.25 * scaled_to_one(chosen.values)),
            ]
        )
        keep = look_up(self.shelf.buyable, ids) & (ids != product.id)
        return self.matching(Scores(ids[keep], likeness[keep]), limit=limit, offset=offset)

    @cached_property
    def taste(self) -> Taste:
        return taste_of(self.history, self.catalog)

    @cached_property
    def _popularity(self) -> Floats:
        return popularity(self._recommender, len(self.shelf.rows))

    def _taste(self, ids: Ints) -> Floats:
        return softened(self.taste.of(ids))

    def _page_taste(self, ids: Ints, at: Ints) -> Floats:
        """Page by page, so that it is the same whatever window is asked for."""
        pages = np.split(ids[at], range(PAGE_SIZE, len(at), PAGE_SIZE))
        return np.concatenate(list(map(self._taste, pages)))

    def _recommended(self, ids: Ints, limit: int, offset: int) -> Ranking:
        taste = np.where(self.shelf.buyable[ids], self._taste(ids), 0.0)
        return self.shown(Scores(ids, taste), self.taste.reasons, limit=limit, offset=offset)

    def _plain_reasons(self, ids: Ints) -> list[Reason]:
        return [Reason(Why.POPULAR if its else Why.DISCOVER) for its in self._popularity[ids]]
