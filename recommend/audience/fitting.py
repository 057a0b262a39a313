"""K-Means on shoppers' tastes, and the totals that are kept of it. For training only."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from core.arrays import Array, Floats, Ints, best_first
from recommend.audience.blurring import blurred, keys_of
from recommend.audience.interests import Interests
from recommend.audience.model import NO_AUDIENCES, NO_TOPIC, Audiences, Favourite, Segment
from recommend.audience.settings import FEWEST_SHOPPERS, segments_wanted
from recommend.collections.grouping import NONE, k_means
from search.links import Pairs
from search.neighbours import SparseRows

_SAMPLE = 20_000
_AT_A_TIME = 200_000
_FAVOURITES = 4
_TOP_PRODUCTS = 5
# A second topic is part of a segment's name if it marks the segment this much, beside the first.
_ALSO_FAVOURED = 0.3


class Topics(NamedTuple):
    of_product: Ints  # by product id
    names: Sequence[Sequence[str]]  # by topic, in phrases


def fit_audiences(steps: Array, topics: Topics, sellers: Pairs, secret: int) -> Audiences:
    """`sellers` are the shops of each product, and `secret` is for the noise."""
    if not len(steps):
        return NO_AUDIENCES
    interests = Interests.of(steps, len(topics.of_product))
    tastes = tastes_of(interests, topics)
    segment_of = find_segments(tastes)
    members = _indicator(segment_of, segment_of != NONE, segment_of.max() + 1)
    if not members.nnz:
        return NO_AUDIENCES
    tastes.data[:] = interests.strengths.data[:] = 1  # from here on, a shopper counts once
    reach = (tastes.T @ members).toarray().astype(np.int64)
    keys = sparse.diags(keys_of(interests.shoppers, secret))
    by_product = (interests.strengths.T @ members).tocsr()
    by_product.sort_indices()
    return Audiences(
        _described(interests, members, reach, by_product, topics),
        topics.of_product,
        reach,
        blurred(reach, (tastes.T @ (keys @ members)).toarray()),
        _shop_shares(np.asarray(by_product.sum(axis=1)).ravel(), topics, sellers),
        SparseRows.of(by_product),
    )


def tastes_of(interests: Interests, topics: Topics) -> Any:
    """By shopper and topic. The root lets a second topic count beside a much-visited first."""
    in_topic = _indicator(topics.of_product, topics.of_product != NO_TOPIC, len(topics.names))
    tastes = interests.strengths @ in_topic
    np.sqrt(tastes.data, out=tastes.data)
    return normalize(tastes, copy=False)


def find_segments(tastes: Any) -> Ints:
    """Each shopper's segment, the largest being 0; NONE if they have no taste yet."""
    segment_of = np.full(tastes.shape[0], NONE)
    rows = np.flatnonzero(tastes.getnnz(axis=1))
    if len(rows) < 2 * FEWEST_SHOPPERS:
        return segment_of
    sample = tastes[np.sort(np.random.default_rng(0).permutation(rows)[:_SAMPLE])].toarray()
    fitted = k_means(sample, segments_wanted(len(rows)), tries=3)
    sizes = np.bincount(fitted.labels_, minlength=fitted.n_clusters)
    # By cosine, or the centre nearest to zero would gather everyone whose taste is rare.
    centres = normalize(fitted.cluster_centers_[sizes >= FEWEST_SHOPPERS])
    while len(centres):
        for chunk in np.split(rows, range(_AT_A_TIME, len(rows), _AT_A_TIME)):
            segment_of[chunk] = (tastes[chunk] @ centres.T).argmax(axis=1)
        sizes = np.bincount(segment_of[rows], minlength=len(centres))
        if sizes.min() >= FEWEST_SHOPPERS:
            segment_of[rows] = np.argsort(np.argsort(-sizes, kind="stable"))[segment_of[rows]]
            break
        centres = np.delete(centres, sizes.argmin(), axis=0)
    return segment_of


def _described(
    interests: Interests, members: Any, reach: Ints, by_product: Any, topics: Topics
) -> list[Segment]:
    sizes = members.getnnz(axis=0)
    totals = [
        members.T @ each.astype(np.int64)
        for each in (interests.is_recent, interests.events, interests.purchases)
    ]
    shares, usual = reach / sizes, reach.sum(axis=1) / sizes.sum()
    everyones, by_segment = np.asarray(by_product.sum(axis=1)).ravel(), by_product.tocsc()
    segments: list[Segment] = []
    for at, size in enumerate(sizes.tolist()):
        # With one segment, nothing is above the usual; then what is commonest names it.
        marks = shares[:, at] - usual * (len(sizes) > 1)
        best = [each for each in best_first(marks, _FAVOURITES) if marks[each] > 0]
        best = best or [shares[:, at].argmax()]
        favourites = [
            Favourite(topics.names[each], shares[each, at], shares[each, at] / usual[each])
            for each in best
        ]
        fewest = 1 + (len(best) > 1 and marks[best[1]] >= _ALSO_FAVOURED * marks[best[0]])
        own = by_segment[:, at].toarray().ravel()
        # Popular in the segment, and not just as it is popular with everyone.
        top = best_first(own**2 / everyones.clip(min=1), _TOP_PRODUCTS)
        recent, events, purchases = (int(each[at]) for each in totals)
        name = _name(favourites, fewest, [each.phrases for each in segments])
        products = top[own[top] > 1].tolist()
        segments.append(
            Segment(at + 1, name, size, recent, events, purchases, favourites, products)
        )
    return segments


def _name(
    favourites: Sequence[Favourite], fewest: int, taken: Sequence[Sequence[str]]
) -> list[str]:
    """The favourites' first phrases, and more until it differs from the names taken."""
    firsts = list(dict.fromkeys(each.name[0] for each in favourites))
    phrases = list(dict.fromkeys([*firsts[:fewest], *(p for it in favourites for p in it.name)]))
    choices = (phrases[:length] for length in range(fewest, len(phrases) + 1))
    return next((each for each in choices if set(each) not in map(set, taken)), phrases)


def _shop_shares(interest: Floats, topics: Topics, sellers: Pairs) -> Floats:
    """The interest in a product that several shops sell is shared evenly among them."""
    each = interest[sellers.products] / np.bincount(sellers.products)[sellers.products]
    places = topics.of_product[sellers.products], sellers.numbers
    shape = len(topics.names), sellers.numbers.max(initial=0) + 1
    return np.asarray(normalize(sparse.coo_matrix((each, places), shape).toarray(), "l1"), "f4")


def _indicator(labels: Ints, counts: Array, width: int) -> Any:
    rows = np.flatnonzero(counts)
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_matrix((ones, (rows, labels[rows])), (len(labels), max(width, 1)))
