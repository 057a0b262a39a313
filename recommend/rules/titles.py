"""Products' titles as numbers, read from the search index, so that no rule asks the database."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Mask, look_up
from recommend.rules.latest import Latest
from search.index import inverse_frequency
from search.live import Snapshot
from search.marks import IN_TITLE, STEM, title_terms
from search.neighbours import Scores, spans
from search.postings import Postings

_SAMPLE = 10_000
# A word that this share of all titles have, such as the store's own name, tells none apart.
_EVERYWHERE = 0.95


class Words(NamedTuple):
    """Each title's words in order, then its category's noun."""

    owners: Ints  # positions among the products that were asked for
    stems: Ints
    in_title: Mask

    def distinct(self) -> "Words":
        _, firsts = np.unique(self.owners << 32 | self.stems, return_index=True)
        return self.only(firsts)

    def only(self, keep: Mask | Ints) -> "Words":
        return Words(self.owners[keep], self.stems[keep], self.in_title[keep])


def words_in(segment: Postings, ids: Ints) -> Words:
    starts, lengths = segment.places(title_terms(ids))
    marks = segment.rows.values[spans(starts, lengths)]
    return Words(np.arange(len(ids)).repeat(lengths), marks & np.uint32(STEM), marks & IN_TITLE > 0)


def by_segment(catalog: Snapshot, ids: Ints) -> Iterator[tuple[Postings, Ints]]:
    """Each part of the index, with the positions of the products whose text it has."""
    if len(catalog.segments) == 1:
        yield catalog.segments[0], np.arange(len(ids))
        return
    numbers = look_up(catalog.segment_of, ids)
    for number, segment in enumerate(catalog.segments):
        if len(at := np.flatnonzero(numbers == number)) or not number:
            yield segment, at


def words_of(catalog: Snapshot, ids: Ints) -> Words:
    parts = []
    for segment, at in by_segment(catalog, ids):
        words = words_in(segment, ids[at])
        parts.append(words._replace(owners=at[words.owners]))
    return Words(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """How many of a sample of the titles have each word."""

    counts: Scores
    titles: int

    def rarity(self, stems: Ints) -> Floats:
        return np.asarray(inverse_frequency(self.counts.at(stems), self.titles))

    def is_everywhere(self, stems: Ints) -> Mask:
        return np.asarray(self.counts.at(stems) >= _EVERYWHERE * self.titles)


_vocabulary: Latest[Vocabulary] = Latest()


def vocabulary_of(catalog: Snapshot) -> Vocabulary:
    """Counted again for a new base, and whenever uploads have added a twentieth."""
    growth = int(np.log(len(catalog.shelf.rows)) / np.log(1 / _EVERYWHERE))
    return _vocabulary.get((catalog.base, growth), lambda: _counted(catalog))


def _counted(catalog: Snapshot) -> Vocabulary:
    ids = catalog.shelf.listed_ids
    ids = ids[:: len(ids) // _SAMPLE + 1]
    stems, counts = np.unique(words_of(catalog, ids).distinct().stems, return_counts=True)
    return Vocabulary(Scores(stems, counts.astype(float)), max(len(ids), 1))
