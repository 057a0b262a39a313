"""Keeps every public listing's look-up keys, in blocks that are rebuilt only when they change."""

import io
import json

import numpy as np
from django.db.models import Max, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext

from catalog.cards import catalog_write
from catalog.matching.comparing.keys import listing_keys
from catalog.matching.comparing.neighbours import Keyed, Neighbours
from catalog.matching.pending import IDS_PER_BLOCK
from catalog.models import KeyBlock, Listing
from catalog.models.listings import PUBLIC
from core.bulk import insert_rows
from core.locales import percent
from core.progress import Progress
from core.sentences import fill


def load_neighbours(progress: Progress) -> Neighbours:
    # A block's row is made before its listings are read. If one of them changes meanwhile, the
    # row is gone, and the outdated keys are not stored.
    with catalog_write():
        count = (Listing.objects.aggregate(id=Max("id"))["id"] or 0) // IDS_PER_BLOCK + 1
        insert_rows(KeyBlock, ("number",), ((n,) for n in range(count)), unique=("number",))
        rows = list(KeyBlock.objects.order_by("number").values_list("id", "number"))
    parts = []
    for id_, number in rows:
        block = KeyBlock.objects.filter(id=id_)
        if stored := block.values_list("arrays", flat=True).first():
            parts.append(_unpacked(stored))
        else:
            progress(
                fill(
                    gettext("Reading the store's listings: %(share)s"),
                    share=percent(number / count),
                )
            )
            parts.append(_build(number))
            block.update(arrays=_packed(parts[-1]))
    return Neighbours(parts)


def _build(number: int) -> Keyed:
    start = number * IDS_PER_BLOCK
    listings = Listing.objects.filter(PUBLIC, id__gte=start, id__lt=start + IDS_PER_BLOCK)
    # Most listings have no attributes, and need no decoding.
    fields = "id", "shop", "title", "brand", "model", Cast("attributes", TextField())
    return Keyed.of(
        [
            (id_, shop, listing_keys(title, brand, model, {} if more == "{}" else json.loads(more)))
            for id_, shop, title, brand, model, more in listings.order_by("id").values_list(*fields)
        ]
    )


def _packed(part: Keyed) -> bytes:
    file = io.BytesIO()
    for array in part:
        np.save(file, array)
    return file.getvalue()


def _unpacked(stored: bytes | memoryview) -> Keyed:
    file = io.BytesIO(stored)
    return Keyed(*(np.load(file) for _ in Keyed._fields))
