"""One list of products, from what was asked to its cards: for the pages and the API alike."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from catalog.cards import CONDITION
from catalog.categories import Branch
from core.arrays import Ints
from recommend.hybrid import Ranking, rank
from recommend.lists import Lists
from recommend.sorting import Order, sort_keys
from search.facets import Facets
from search.filters import Narrowing
from search.neighbours import NO_SCORES, Scores
from search.own_offers import OwnOffers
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
        if category and not (filters.category and category in filters.category.trail()):
            filters = replace(filters, category=category)
        if shop:
            filters = replace(filters, shops=(shop.slug,))
        self._own = own = OwnOffers(lists.shelf, filters.shops) if filters.shops else None
        scope = self._scope()
        if asked.query:
            self.answer = answer(
                lists.catalog,
                asked.query,
                exact=asked.exact,
                among=scope,
                prices=own.prices if own else None,
            )
        elif scope is not None or asked.is_refined:
            ids = lists.shelf.listed_ids if scope is None else scope
            self.answer = Answer(Scores(ids, np.ones(len(ids), np.float32)))
        else:
            self.answer = Answer(NO_SCORES)
        if own:
            own.keep_only(self._conditions())
        self.narrowing = Narrowing(lists.catalog, self.answer.scores, filters, own)

    @cached_property
    def facets(self) -> Facets:
        return Facets(self.narrowing)

    def ranking(self, *, limit: int, offset: int = 0) -> Ranking:
        narrowing, lists, order = self.narrowing, self.lists, self.asked.order
        results = narrowing.results
        in_stock = narrowing.in_stock[narrowing.kept]
        if order != Order.BEST:
            prices = narrowing.prices[narrowing.kept]
            keys = sort_keys(order, lists.shelf, results.ids, prices, in_stock)
            if len(self.answer.fillers) and len(keys):  # they stay behind the whole matches
                keys = keys - np.isin(results.ids, self.answer.fillers) * (np.ptp(keys) + 1)
            return rank(
                lists.shelf, results, limit=limit, offset=offset, is_match=True, sort_by=keys
            )
        if self.asked.query:
            return lists.matching(results, limit=limit, offset=offset)
        return lists.browsing(results.ids, in_stock, limit=limit, offset=offset)

    def priced(self, cards: list[Card]) -> list[Card]:
        """Once shops are chosen, each card shows their own offer."""
        return [_with_own_offer(card, self._own) for card in cards] if self._own else cards

    @property
    def has_own_prices(self) -> bool:
        return bool(self._own)

    @cached_property
    def wished_specs(self) -> list[tuple[str, str]]:
        """The names and values that the query asks for and the results have, brands apart."""
        names = self.lists.catalog.specs.glossary.names
        return [
            (names[wish.attribute], wish.label)
            for wish in self.answer.wishes
            if wish.attribute and wish.label and wish not in self.answer.dropped
        ]

    def _conditions(self) -> set[str]:
        wished = [value for name, value in self.wished_specs if name == CONDITION]
        return {each.casefold() for each in (*wished, *self.asked.filters.specs.get(CONDITION, ()))}

    def _scope(self) -> Ints | None:
        if self.shop and self._own:
            return np.flatnonzero(self._own.is_sold)
        if self.category:
            return np.flatnonzero(self.lists.shelf.in_categories(self.category.ids()))
        return None


def _with_own_offer(card: Card, own: OwnOffers) -> Card:
    seller, condition = own.seller_and_condition(card.id)
    price = int(own.prices[card.id])
    return replace(
        card,
        price=price,
        in_stock=bool(own.in_stock[card.id]),
        condition=condition,
        shop_name=seller.name,
        saving=card.saving if (card.shop_name, card.price) == (seller.name, price) else None,
    )
