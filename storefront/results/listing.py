"""One list of products, from what was asked to its cards: for the pages and the API alike."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from catalog.categories import Branch
from core.arrays import Ints
from recommend.hybrid import Ranking, rank
from recommend.lists import Lists
from recommend.sorting import Order, sort_keys
from search.facets import Facets
from search.filters import Narrowing
from search.neighbours import NO_SCORES, Scores
from search.shelf import CONDITIONS
from search.understanding import Answer, answer
from shops.models import Shop
from storefront.cards import Card
from storefront.results.asking import Asked


class Listing:
    """`category` and `shop` are those whose page it is."""

    def __init__(
        self,
        lists: Lists,
        asked: Asked,
        *,
        category: Branch | None = None,
        shop: Shop | None = None,
    ) -> None:
        self.lists, self.asked, self.category, self.shop = lists, asked, category, shop
        filters = asked.filters
        if category:
            filters = replace(filters, category=category)
        if shop:
            filters = replace(filters, shops=(shop.slug,))
        scope = self._scope()
        if asked.query:
            self.answer = answer(lists.catalog, asked.query, exact=asked.exact, among=scope)
        elif scope is not None or asked.is_refined:
            ids = lists.shelf.listed_ids if scope is None else scope
            self.answer = Answer(Scores(ids, np.ones(len(ids), np.float32)))
        else:
            self.answer = Answer(NO_SCORES)
        self.narrowing = Narrowing(lists.catalog, self.answer.scores, filters)

    @cached_property
    def facets(self) -> Facets:
        return Facets(self.narrowing)

    def ranking(self, *, limit: int, offset: int = 0) -> Ranking:
        narrowing, lists, order = self.narrowing, self.lists, self.asked.order
        results = narrowing.results
        if order != Order.BEST:
            prices, in_stock = narrowing.prices[narrowing.kept], narrowing.in_stock[narrowing.kept]
            keys = sort_keys(order, lists.shelf, results.ids, prices, in_stock)
            return rank(
                lists.shelf, results, limit=limit, offset=offset, is_match=True, sort_by=keys
            )
        if self.asked.query:
            return lists.matching(results, limit=limit, offset=offset)
        return lists.browsing(results.ids, limit=limit, offset=offset)

    def priced(self, cards: list[Card]) -> list[Card]:
        """Once shops are chosen, each card shows their own offer."""
        return [self._with_own_offer(card) for card in cards] if self.has_own_prices else cards

    @property
    def has_own_prices(self) -> bool:
        return bool(self.narrowing.filters.shops)

    def _with_own_offer(self, card: Card) -> Card:
        seller, terms = self.narrowing.own_offer(card.id)
        price, in_stock, condition = terms.item()
        return replace(
            card,
            price=price,
            in_stock=in_stock,
            condition=CONDITIONS[condition],
            shop_name=seller.name,
            saving=card.saving if (card.shop_name, card.price) == (seller.name, price) else None,
        )

    def _scope(self) -> Ints | None:
        shelf = self.lists.shelf
        if self.shop:
            ids = np.sort(shelf.shops.having(np.array([self.shop.id])).products)
            return np.asarray(ids[shelf.listed[ids]])
        return np.flatnonzero(shelf.in_categories(self.category.ids())) if self.category else None
