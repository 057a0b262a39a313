"""Amazon Toys: from which segment does a product's next shopper come?

The store learns from all but each shopper's last two rows, and is scored on the second-last.
"""

from collections.abc import Iterator

import numpy as np

from accounts.models import User
from benchmarks.commands import load, product_ids, train
from benchmarks.datasets.toys import SHOP, toy_catalog, toy_ratings
from benchmarks.figures import Figure
from catalog.models import Listing
from core.arrays import Floats, Ints
from recommend.audience.fitting import find_segments, tastes_of
from recommend.audience.interests import Interests
from recommend.audience.live import Audience, live_audiences, operators_audience, sellers_audience
from recommend.audience.training import topics_of
from recommend.collections.live import live_collections
from recommend.loading import load_behaviour
from search.live import Snapshot, live_catalog
from shops.models import Shop

# Of the plain shares in every estimate: a rounded one gives some segments nothing.
_SMOOTHING = 0.05


def measure() -> Iterator[Figure]:
    load("catalog", toy_catalog(), shop=SHOP)
    ratings = toy_ratings()
    from_the_end = ratings.groupby("customer").cumcount(ascending=False)
    load("reviews", ratings[from_the_end > 1])
    train("search", "recommend")

    catalog, model, shop = live_catalog.get(), live_audiences(), Shop.objects.get()
    held_out = ratings[from_the_end == 1]
    segments = held_out.customer.map(_segments_by_customer(catalog)).dropna().astype(int)
    products = held_out.sku[segments.index].map(product_ids(SHOP)).to_numpy()
    listings = {each.product_id: each for each in Listing.objects.all()}
    plain = np.array([each.shoppers for each in model.segments]) / model.shoppers
    asked = {id_: listings[id_] for id_ in products.tolist()}
    estimates = {
        "operator's": {
            id_: operators_audience(id_, it.title, catalog) for id_, it in asked.items()
        },
        "seller's": {id_: sellers_audience(shop, it, catalog) for id_, it in asked.items()},
    }
    truth = segments.to_numpy()
    baseline = np.tile(plain, (len(truth), 1))
    is_new = np.array([not model.already(id_).any() for id_ in products.tolist()])
    for whose, audiences in estimates.items():
        splits = np.array([_split(audiences[id_], plain) for id_ in products.tolist()])
        for which, rows in (("all products", np.ones_like(is_new)), ("no history", is_new)):
            name = f"Toys, the {whose} split, {which} ({np.count_nonzero(rows):,} shoppers)"
            ours, peer = (_scores(each[rows], truth[rows]) for each in (splits, baseline))
            yield Figure(
                f"{name}: log loss", ours[0], "plain shares", peer[0], lower_is_better=True
            )
            yield Figure(f"{name}: from its largest segment", ours[1], "plain shares", peer[1])


def _segments_by_customer(catalog: Snapshot) -> dict[str, int]:
    """Found again, as the store keeps nothing by shopper."""
    size = len(catalog.shelf.rows)
    interests = Interests.of(load_behaviour().steps, size)
    found = find_segments(tastes_of(interests, topics_of(live_collections(), catalog.shelf, size)))
    if np.bincount(found[found >= 0]).tolist() != [it.shoppers for it in live_audiences().segments]:
        raise RuntimeError("These are not the segments of the live version.")
    customers = dict(User.objects.values_list("id", "reference"))
    pairs = zip(interests.shoppers.tolist(), found.tolist(), strict=True)
    return {customers[id_]: segment for id_, segment in pairs if segment >= 0}


def _split(audience: Audience, plain: Floats) -> Floats:
    """What it does not give to a named segment is spread over the others, by their size."""
    named = np.zeros(len(plain))
    for each in audience.segments:
        if each.id:
            named[each.id - 1] = each.share
    others = plain * (named == 0)
    split = named + max(1 - named.sum(), 0) * others / (others.sum() or 1)
    return np.asarray((1 - _SMOOTHING) * split / split.sum() + _SMOOTHING * plain)


def _scores(splits: Floats, truth: Ints) -> tuple[float, float]:
    loss = -np.log(splits[np.arange(len(truth)), truth]).mean()
    return float(loss), float(np.mean(splits.argmax(axis=1) == truth))
