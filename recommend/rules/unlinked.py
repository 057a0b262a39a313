"""Likeness for products uploaded since the content model's table was made, found when asked for.

It is the TF-IDF cosine of titles. Each way reads a bounded part of the index.
"""

from functools import lru_cache

import numpy as np

from core.arrays import Floats, Ints, best_first, look_up, places_in_groups
from recommend.rules.latest import Latest
from recommend.rules.stockists import stockists_of
from recommend.rules.titles import Words, vocabulary_of, words_of
from search.live import Snapshot
from search.marks import STEM, WORD
from search.neighbours import NO_SCORES, Scores, spans, total

NEIGHBOURS = 50
# Twice the uploads that make the store find similar products again. Shops share it equally.
_MOST_UNLINKED = 4000
_WORDS_FOLLOWED = 8
_HOLDERS_OF_A_WORD = 300
_COMPARED = 150
_OTHER_CATEGORY = 0.8
LEAST_LIKENESS = 0.1
# Each upload counts this much less than its shop's next better, so that a flood gains little.
_SAME_SHOP = 0.9
_REMEMBERED = 2000


class _Titles:
    """Some products' titles as vectors of length one, by word."""

    def __init__(self, catalog: Snapshot, ids: Ints) -> None:
        self.ids, self._categories = ids, catalog.shelf.categories[ids]
        words, weights = _vectors(catalog, ids)
        order = words.stems.argsort()
        self._words, self._weights = words.only(order), weights[order]

    def like(self, title: Scores, category: int) -> Scores:
        starts = self._words.stems.searchsorted(title.ids)
        lengths = self._words.stems.searchsorted(title.ids, "right") - starts
        at = spans(starts, lengths)
        products = self._weights[at] * title.values.repeat(lengths)
        cosines = np.bincount(self._words.owners[at], products, len(self.ids))
        likeness = cosines * np.where(self._categories == category, 1, _OTHER_CATEGORY)
        return Scores(self.ids, np.asarray(likeness, float))


class Unlinked:
    def __init__(self, catalog: Snapshot) -> None:
        self._catalog = catalog
        self._shops = stockists_of(catalog.base, catalog.shelf).cheapest
        self._titles = _Titles(catalog, _unlinked_ids(catalog, self._shops))
        self.like = lru_cache(_REMEMBERED)(self._like)
        self.neighbours = lru_cache(_REMEMBERED)(self._neighbours)

    def __bool__(self) -> bool:
        return len(self._titles.ids) > 0

    def _like(self, product_id: int) -> Scores:
        """The unlinked products that are like this one, best first."""
        if not self or product_id >= len(self._catalog.shelf.rows):
            return NO_SCORES
        ids, likeness = self._compared(self._titles, product_id, self._title(product_id))
        fitting = np.flatnonzero(likeness >= LEAST_LIKENESS)
        ids, likeness = Scores(ids[fitting], likeness[fitting]).best(len(fitting))
        return Scores(ids, likeness * _SAME_SHOP ** places_in_groups(self._shops[ids])).best(
            NEIGHBOURS
        )

    def _neighbours(self, product_id: int) -> Scores:
        """Of all products, those like this one, among some holders of its rarest words."""
        if product_id >= len(self._catalog.shelf.rows):
            return NO_SCORES
        title = self._title(product_id)
        holders = [(self._holders(stem), weight) for stem, weight in zip(*title, strict=True)]
        shared = sorted((each for each in holders if len(each[0]) > 1), key=lambda each: -each[1])
        found = total(
            Scores(ids, np.full(len(ids), weight)) for ids, weight in shared[:_WORDS_FOLLOWED]
        )
        among = _Titles(self._catalog, found.best(_COMPARED).ids)
        return self._compared(among, product_id, title).best(NEIGHBOURS)

    def _title(self, product_id: int) -> Scores:
        words, weights = _vectors(self._catalog, np.array([product_id]))
        return Scores(words.stems, weights)

    def _compared(self, among: _Titles, product_id: int, title: Scores) -> Scores:
        ids, likeness = among.like(title, self._catalog.shelf.categories[product_id])
        keep = (likeness > 0) & (ids != product_id)
        return Scores(ids[keep], likeness[keep])

    def _holders(self, stem: int) -> Ints:
        """A title keeps only the start of each word's term, which a few other terms share."""
        first = int(stem) << 32
        bounds = np.array([first, first | (2**64 - 1 ^ STEM << 32)], np.uint64)
        found = []
        for segment in self._catalog.segments:
            start, end = segment.rows.starts[segment.terms.searchsorted(bounds)].tolist()
            sample = slice(start, end, (end - start) // (8 * _HOLDERS_OF_A_WORD) + 1)
            ids, marks = segment.rows.ids[sample], segment.rows.values[sample]
            weights = marks.astype(np.uint8) * (marks & WORD > 0)
            best = best_first(weights.astype(np.int16), _HOLDERS_OF_A_WORD)
            found.append(ids[best[weights[best] > 0]])
        return np.concatenate(found)


_unlinked: Latest[Unlinked] = Latest()


def unlinked_in(catalog: Snapshot) -> Unlinked:
    """The same while only prices and stock change."""
    return _unlinked.get((catalog.base, catalog.segments), lambda: Unlinked(catalog))


def is_unlinked(catalog: Snapshot, product_id: int) -> bool:
    similar = catalog.base.similar
    return not len(similar.row(product_id).ids) and (
        product_id >= len(similar.starts) - 1 or catalog.is_reworded(product_id)
    )


def _unlinked_ids(catalog: Snapshot, shops: Ints) -> Ints:
    """Each shop's newest come first."""
    starts, size = catalog.base.similar.starts, len(catalog.shelf.rows)
    reworded = np.union1d(np.flatnonzero(catalog.segment_of), np.flatnonzero(catalog.base.reworded))
    older = reworded[reworded < len(starts) - 1]  # such as a draft that has been published
    ids = np.append(older[starts[older] == starts[older + 1]], np.arange(len(starts) - 1, size))
    ids = ids[::-1]
    if len(ids) > _MOST_UNLINKED:
        ids = ids[look_up(catalog.shelf.buyable, ids)]
        ids = ids[best_first(-places_in_groups(shops[ids]), _MOST_UNLINKED)]
    return ids


def _vectors(catalog: Snapshot, ids: Ints) -> tuple[Words, Floats]:
    words = words_of(catalog, ids).distinct()
    weights = vocabulary_of(catalog).rarity(words.stems)
    return words, weights / np.sqrt(np.bincount(words.owners, weights**2, len(ids)))[words.owners]
