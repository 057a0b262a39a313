"""What to add to a cart: things that go with what is in it, above all from its own shops."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from core.arrays import (
    Floats,
    Ints,
    Mask,
    best_first,
    is_among,
    look_up,
    places_in_groups,
    scaled_to_one,
)
from recommend.aisles import aisles_of
from recommend.companions import live_pairings, may_be_called_liked
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.live import recommender_for
from recommend.reasons import Reason, Why
from recommend.rules.unlinked import unlinked_in
from recommend.similar import alike_in_text
from search.neighbours import NO_SCORES, Scores, SparseRows, total

# A shop in the cart is favoured only up to this many times the product's lowest price.
DEAREST = 1.5
_LINES_HEEDED = 10  # the newest
_CATEGORIES = 4
_LEADS = 20
_CANDIDATES = 40
# For each better product of a category that the cart lacks: one frying pan raises the idea.
_REPEAT_DISCOUNT = 0.7
# The text cosines from which a product is another of the same: in its category, and in any.
_ALIKE_IN_CATEGORY = 0.25
_ALIKE = 0.6


@dataclass(frozen=True)
class CartSettings:
    """The same for every store."""

    # The guess, for products that nothing ties to the cart's. Chosen on validation data.
    unpaired: float = 0.01  # the cosine taken for two categories that have shared no basket
    sales_power: float = 0.25
    same_shop: float = 30

    # What is then added to the guess, which is at most 1
    bought: float = 1.5  # and up to 1 more, by the number of shoppers
    liked: float = 0.5  # and up to 0.5 more, by the cosine

    # The shares by which the sum may grow
    shop_share: float = 0.3
    free_delivery_share: float = 0.5
    taste_share: float = 0.5


class Line(NamedTuple):
    product_id: int
    shop_id: int


class Suggestions:
    """`lines` are oldest first. `gaps` are, by shop, what its part lacks for free delivery."""

    def __init__(
        self,
        lists: Lists,
        lines: Sequence[Line],
        gaps: Mapping[int, int],
        settings: CartSettings = CartSettings(),
    ) -> None:
        self._lists, self._shelf, self._settings = lists, lists.shelf, settings
        self._recommender, self._pairings = recommender_for(lists.catalog), live_pairings()
        self._aisles = aisles_of(self._recommender, self._shelf.settled)
        self._held = np.array([line.product_id for line in lines], np.int64)
        newest = [line for line in lines[::-1] if line.product_id < len(self._shelf.rows)]
        self._sources = list(dict.fromkeys(line.product_id for line in newest))[:_LINES_HEEDED]
        self._categories: list[int] = self._shelf.categories[self._sources].tolist()
        shop_ids = list(dict.fromkeys(line.shop_id for line in newest))[:_LINES_HEEDED]
        self._shops = [(self._aisles.of_shop(id_), gaps.get(id_, 0)) for id_ in shop_ids]
        self._favoured: set[int] = set()
        self._liked: set[int] = set()

    def ranking(self, *, limit: int, offset: int = 0) -> Ranking:
        found = self._scores() if self._sources else NO_SCORES
        return self._lists.shown(
            found, self._reasons, limit=limit, offset=offset, without=self._held
        )

    def _scores(self) -> Scores:
        settings, leads = self._settings, self._leads()
        bought = _sum_of_rows(self._recommender.baskets, self._sources)
        liked = _sum_of_rows(self._pairings.liked, self._sources)
        if len(liked.ids):
            liked = Scores(liked.ids, liked.values * may_be_called_liked(self._shelf, liked.ids))
        paired = _sum_of_rows(self._pairings.category_pairs, set(self._categories))
        categories = paired.best(_CATEGORIES).ids.tolist()
        pools = [bought.ids, liked.ids, leads.best(_LEADS).ids, self._aisles.of_store]
        pools += map(self._aisles.of_category, categories)
        pools += (stock.best for stock, _ in self._shops)
        ids = np.unique(np.concatenate(pools))
        ids = ids[: ids.searchsorted(len(self._shelf.rows))]
        is_wanted = (bought.at(ids) > 0) | ~self._replaces(ids)
        ids = ids[is_wanted & self._shelf.buyable[ids] & ~is_among(ids, self._held)]

        favour, filling = self._in_shops(ids)
        scores = self._guess(ids, paired, favour)
        if len(bought.ids):
            shoppers = scaled_to_one(bought.at(ids))
            scores += settings.bought * (shoppers > 0) + shoppers
        if len(liked.ids):
            cosines = scaled_to_one(liked.at(ids))
            scores += settings.liked * ((cosines > 0) + cosines)
        scores *= 1 + settings.shop_share * favour + settings.free_delivery_share * filling
        scores *= 1 + settings.taste_share * np.sqrt(scaled_to_one(leads.at(ids)))
        scores = self._varied(ids, scores)
        best = best_first(scores, _CANDIDATES)
        self._favoured = set(ids[best][favour[best] > 0].tolist())
        self._liked = set(liked.ids[liked.values > 0].tolist())
        return Scores(ids[best], scores[best])

    def _leads(self) -> Scores:
        """A history of the cart's own products alone says nothing that the cart does not."""
        is_known = is_among(self._lists.history.steps["item"], self._held)
        return NO_SCORES if is_known.all() else self._lists.taste.leads

    def _replaces(self, ids: Ints) -> Mask:
        """Whether each is so like something in the cart that it would be bought instead."""
        categories, catalog = self._shelf.categories, self._lists.catalog
        alike = (
            partial(alike_in_text, catalog) if unlinked_in(catalog) else catalog.base.similar.row
        )
        rows = [alike(id_) for id_ in self._sources]
        near, cosines = map(np.concatenate, zip(*rows, strict=True))
        own = np.repeat(self._categories, [len(row.ids) for row in rows])
        is_sibling = (look_up(categories, near) == own) & (own > 0)
        return is_among(ids, near[cosines >= np.where(is_sibling, _ALIKE_IN_CATEGORY, _ALIKE)])

    def _in_shops(self, ids: Ints) -> tuple[Floats, Floats]:
        """From 0 to 1: how cheaply the cart's shops sell each, and how closely it fills a gap."""
        prices = np.array([stock.prices.at(ids) for stock, _ in self._shops])
        gaps = np.array([[gap] for _, gap in self._shops], float)
        lowest = self._shelf.prices[ids]
        prices[(prices == 0) | (prices > DEAREST * lowest)] = np.inf
        return (lowest / prices.min(axis=0)).clip(max=1), (gaps / prices * (prices >= gaps)).max(0)

    def _guess(self, ids: Ints, paired: Scores, favour: Floats) -> Floats:
        """From 0 to 1. Until baskets show otherwise, a second of a category is seldom wanted."""
        settings, shelf = self._settings, self._shelf
        categories, departments = shelf.categories[ids], shelf.ancestors[0]
        prior = np.where(is_among(departments, departments[self._categories]), 2.0, 1.0)
        prior[self._categories], prior[0] = 0.2, 1
        fit = paired.at(categories) + settings.unpaired * prior[categories]
        sales = (1 + look_up(self._recommender.trend, ids)) ** settings.sales_power
        # Nobody adds a laptop to a cable.
        within_reach = (2 * shelf.prices[self._sources].max() / shelf.prices[ids]).clip(0.01, 1)
        return np.sqrt(
            scaled_to_one(fit * sales * within_reach * (1 + settings.same_shop * favour))
        )

    def _varied(self, ids: Ints, scores: Floats) -> Floats:
        order = np.argsort(-scores, kind="stable")
        categories = self._shelf.categories[ids[order]]
        is_lacked = ~is_among(categories, np.array([0, *self._categories]))
        discounts = np.empty(len(ids))
        discounts[order] = _REPEAT_DISCOUNT ** (
            places_in_groups(categories).clip(max=2) * is_lacked
        )
        return scores * discounts

    def _reasons(self, ids: Ints) -> list[Reason]:
        """The strongest that is true of each."""
        wanted, found = set(ids.tolist()), dict[int, Reason]()
        for why, table, among in (
            (Why.BOUGHT_TOGETHER, self._recommender.baskets, wanted),
            (Why.ALSO_LIKED, self._pairings.liked, wanted & self._liked),
        ):
            for source in self._sources:
                for id_ in among.intersection(table.row(source).ids.tolist()):
                    found.setdefault(id_, Reason(why, source))
        for id_ in wanted & self._favoured:
            found.setdefault(id_, Reason(Why.SHOP_IN_CART))
        if rest := sorted(wanted - found.keys()):
            found |= zip(rest, self._weaker_reasons(np.array(rest)), strict=True)
        return [found[id_] for id_ in ids.tolist()]

    def _weaker_reasons(self, ids: Ints) -> list[Reason]:
        by_category = {
            paired: Reason(Why.PAIRED_CATEGORY if paired != own else Why.SAME_CATEGORY, source)
            for source, own in zip(self._sources[::-1], self._categories[::-1], strict=True)
            for paired in self._pairings.category_pairs.row(own).ids.tolist()
        }
        reasons = [by_category.get(each) for each in self._shelf.categories[ids].tolist()]
        if all(reasons):
            return [each for each in reasons if each]
        others = iter(self._lists.taste.reasons(ids[[each is None for each in reasons]]))
        return [each or next(others) for each in reasons]


def _sum_of_rows(table: SparseRows, numbers: Sequence[int] | set[int]) -> Scores:
    rows = [row for row in map(table.row, numbers) if len(row.ids)]
    return total(rows) if rows else NO_SCORES
