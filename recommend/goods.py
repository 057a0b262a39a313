"""The catalog as the ranker reads it."""

from functools import lru_cache

import numpy as np

from recommend.ranker.tables import Goods
from search.base import Base
from search.shelf import Shelf


@lru_cache(maxsize=1)
def goods_of(base: Base, shelf: Shelf) -> Goods:
    usual = np.asarray(shelf.usual_log_price, np.float32)
    return Goods(base.similar, shelf.categories, shelf.prices, usual, shelf.buyable)
