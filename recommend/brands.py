"""Brands as numbers, for training."""

import numpy as np
from django.db.models.functions import Left

from catalog.models import Product
from core.arrays import Ints, Mask

_START_OF_A_TITLE = 40


def brands_by_product(size: int) -> tuple[Ints, Mask]:
    """Each one's, and whether a shop states it. If none does, the title's first word stands in."""
    numbers, is_stated = np.zeros(size, np.int32), np.zeros(size, bool)
    known = {"": 0}
    rows = Product.objects.filter(id__lt=size).values_list(
        "id", "brand", Left("title", _START_OF_A_TITLE)
    )
    for id_, brand, title in rows.iterator():
        name = (brand or title.partition(" ")[0]).casefold()
        numbers[id_], is_stated[id_] = known.setdefault(name, len(known)), bool(brand)
    return numbers, is_stated
