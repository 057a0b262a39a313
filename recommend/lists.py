"""The store's lists for one shopper: each finds its candidates, and `hybrid.rank` orders them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from catalog.models import Product
from core.arrays import Floats, Ints, look_up, scaled_to_one
from recommend.collaborative.recommender import History, Recommender
from recommend.collaborative.settings import RecommendSettings
from recommend.hybrid import Ranking, rank
from recommend.popular import most_popular, popular_across_departments, stand_in
from runs.live import LiveModel
from search.live import Snapshot, live_catalog
from search.neighbours import Scores, total
from search.query import find
from shops.models import Shop

# How far the shopper's taste can move a product that is relevant for another reason.
TASTE_SHARE = 0.2
_POPULAR_CANDIDATES = 200
_SIMILAR_CANDIDATES = 50

live_recommender = LiveModel(
    "recommend", lambda fitted: Recommender.stored(fitted.arrays, RecommendSettings(**fitted.facts))
)


class Lists:
    def __init__(self, history: History, catalog: Snapshot | None = None) -> None:
        self.history = history
        self.catalog = catalog or live_catalog.get()
        self.shelf = self.catalog.shelf
        self._recommender = live_recommender.get() or stand_in(self.shelf)

    @property
    def is_personal(self) -> bool:
        return len(self._leads.ids) > 0

    def for_you(self, *, limit: int, offset: int = 0) -> Ranking:
        """What can be bought now and is new to the shopper. A stranger gets what is popular."""
        seen = self.history.products.ids
        if not self.is_personal:
            ids, interest = popular_across_departments(self._recommender, self.shelf)
            new = ~np.isin(ids, seen)
            return rank(self.shelf, Scores(ids[new], interest[new]), limit=limit, offset=offset)
        wanted = max(_POPULAR_CANDIDATES, offset + limit) + len(seen)
        popular = most_popular(self._recommender, self.shelf)[:wanted]
        ids = np.setdiff1d(np.concatenate([self._leads.ids, popular]), seen)
        ids = ids[look_up(self.shelf.buyable, ids)]
        return self._recommended(ids, limit, offset)

    def in_categories(self, category_ids: Iterable[int], *, limit: int, offset: int = 0) -> Ranking:
        ids = np.flatnonzero(self.shelf.in_categories(category_ids))
        return self._recommended(ids, limit, offset)

    def in_shop(self, shop: Shop, *, limit: int, offset: int = 0) -> Ranking:
        return self._recommended(self.shelf.sold_by(shop.id), limit, offset)

    def matching(self, found: Scores, *, limit: int, offset: int = 0) -> Ranking:
        """Products that a search or a likeness has found, with a nudge from the shopper's taste."""
        taste = 1 - TASTE_SHARE + TASTE_SHARE * self._taste(found.ids)
        return rank(self.shelf, Scores(found.ids, found.values * taste), limit=limit, offset=offset)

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

    def by_expected_rating(self, shops: Sequence[Shop]) -> list[Shop]:
        """The shops that this shopper should rate highest come first."""
        ids = np.array([shop.id for shop in shops], int)
        model = self._recommender.shop_ratings
        _, lift = model.usual_and_lift(self.history.shop_ratings, ids, self._recommender.settings)
        order = sorted(range(len(shops)), key=lambda at: (-lift[at], -(shops[at].rating or 0)))
        return [shops[at] for at in order]

    @cached_property
    def _leads(self) -> Scores:
        return self._recommender.leads(self.history, self.catalog.base.similar)

    def _taste(self, ids: Ints) -> Floats:
        # The root keeps one runaway favourite from flattening the rest of the list.
        return np.sqrt(scaled_to_one(self._recommender.scores(self.history, self._leads, ids)))

    def _recommended(self, ids: Ints, limit: int, offset: int) -> Ranking:
        taste = np.where(self.shelf.buyable[ids], self._taste(ids), 0.0)
        return rank(self.shelf, Scores(ids, taste), limit=limit, offset=offset)
