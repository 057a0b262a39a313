"""Once a shopper has chosen shops, they will pay those shops' prices, not the best of all."""

from collections.abc import Collection

import numpy as np

from core.arrays import Ints, Mask
from search.shelf import CONDITIONS, Seller, Shelf


class OwnOffers:
    """By product id. A product that none of the shops sells keeps its best price and its stock."""

    def __init__(self, shelf: Shelf, slugs: Collection[str]) -> None:
        self._shelf = shelf
        self.sellers = [each for each in shelf.sellers.values() if each.slug in slugs]
        self._offers = offers = shelf.shops.having(
            np.array([each.id for each in self.sellers], int)
        )
        best = np.arange(len(offers.products))
        if len(self.sellers) > 1 and len(best):
            notes = offers.notes
            order = np.lexsort(
                [offers.numbers, notes["price"], ~notes["in_stock"], offers.products]
            )
            best = order[np.diff(offers.products[order], prepend=-1) > 0]
        ids = offers.products[best]
        self._places = np.full(len(shelf.rows), -1, np.int32)
        self._places[ids] = best
        self.is_sold: Mask = (self._places >= 0) & shelf.listed
        self.prices: Ints = shelf.prices.copy()
        self.in_stock: Mask = shelf.buyable.copy()
        if len(best):
            self.prices[ids] = offers.notes["price"][best]
            self.in_stock[ids] = offers.notes["in_stock"][best]

    def keep_only(self, conditions: Collection[str]) -> None:
        """That a rival has a used one is no reason to list this shop's new one."""
        wanted = [at for at, name in enumerate(CONDITIONS) if name in conditions]
        if wanted and len(ids := np.flatnonzero(self.is_sold)):
            self.is_sold[ids] = np.isin(self._offers.notes["condition"][self._places[ids]], wanted)

    def seller_and_condition(self, product_id: int) -> tuple[Seller, str]:
        at = self._places[product_id]
        seller = self._shelf.sellers[int(self._offers.numbers[at])]
        return seller, CONDITIONS[self._offers.notes["condition"][at]]
