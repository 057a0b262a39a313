"""The part of the nightly model that holds the collections, and the segments built on them."""

import logging

import numpy as np
from django.utils.crypto import salted_hmac

from core.arrays import Array, best_first, look_up
from recommend.audience.fitting import Topics, fit_audiences
from recommend.audience.model import NO_TOPIC
from recommend.collections.fitting import fit_collections
from recommend.collections.live import live_collections
from recommend.collections.model import Collections
from runs.registry import Fitted
from search.live import Snapshot
from search.reading import product_texts
from search.shelf import Shelf

_MOST_CATEGORIES = 60

logger = logging.getLogger(__name__)


def fit_clusters(steps: Array, catalog: Snapshot) -> Fitted:
    collections = fit_collections(catalog.index, product_texts, live_collections())
    shelf = catalog.shelf
    size = max(len(shelf.rows), int(steps["item"].max(initial=0)) + 1)
    audiences = fit_audiences(
        steps,
        topics_of(collections, shelf, size),
        shelf.shops.having(np.array(list(shelf.sellers), int)),
        int.from_bytes(salted_hmac("audience", "noise", algorithm="sha256").digest()[:8]),
    )
    logger.info(
        "Found %s collections and %s segments", len(collections.all), len(audiences.segments)
    )
    return Fitted(
        collections.arrays() | audiences.arrays(), collections.facts() | audiences.facts()
    )


def topics_of(collections: Collections, shelf: Shelf, size: int) -> Topics:
    ids = np.arange(size)
    numbers = np.zeros(collections.last_id + 1, np.int16)
    numbers[list(collections.by_id)] = np.arange(len(collections.all)) + 1
    topic_of = numbers[look_up(collections.members["collection"], ids)]
    names = [[], *(each.phrases for each in collections.all)]
    # Where text says too little for collections, the shops' categories stand in.
    categories = look_up(shelf.categories * shelf.listed, ids) * (topic_of == NO_TOPIC)
    sizes = np.bincount(categories)
    for category in best_first(sizes, _MOST_CATEGORIES).tolist():
        if sizes[category] > 1 and (branch := shelf.tree.find(category)):
            topic_of[categories == category] = len(names)
            names.append([branch.name])
    return Topics(topic_of, names)
