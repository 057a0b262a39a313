"""A shopper's query as a whole: its specifications are wishes, and the rest is sought as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from core.arrays import Ints
from core.money import store_currency
from search.live import Snapshot
from search.neighbours import NO_SCORES, Scores
from search.query import Found, find
from search.shelf import Shelf
from search.specs.measures import tokens
from search.specs.nearest import MOST_WISHES, meeting
from search.specs.parsing import Parser, pieces_of
from search.specs.wishes import Judge, Wish, category_key
from search.synonyms import Synonyms
from search.vocabulary import live_synonyms
from search.words import words


@dataclass(frozen=True)
class Answer:
    scores: Scores
    # The query as it was read, in the pieces that the wishes count.
    pieces: Sequence[str] = ()
    wishes: Sequence[Wish] = ()
    dropped: Sequence[Wish] = ()
    corrections: dict[str, str] = field(default_factory=dict)
    unknown: Sequence[str] = ()

    def without(self, wish: Wish) -> str:
        return _rest(self.pieces, [wish])


def answer(
    catalog: Snapshot, query: str, *, exact: bool = False, among: Ints | None = None
) -> Answer:
    """With `exact`, no word is respelled. `among` are the only products sought, ascending."""
    pieces = pieces_of(query)
    wishes = _wishes(catalog, pieces)
    found = _find(catalog, _rest(pieces, wishes) if wishes else query, exact)
    corrections = found.corrections
    if corrections:  # "lenvo" is a wish once it is spelled right
        respelled = [
            corrections.get(each, corrections.get(each.casefold(), each)) for each in pieces
        ]
        if respelled != pieces and _explained(more := _wishes(catalog, respelled)) > _explained(
            wishes
        ):
            pieces, wishes = respelled, more
            found = _find(catalog, _rest(pieces, wishes), exact)
    shelf, candidates = catalog.shelf, found.scores
    is_open = not len(candidates.ids)
    if wishes and is_open:
        ids = shelf.listed_ids if among is None else among
        candidates = Scores(ids, np.ones(len(ids), np.float32))
    elif among is not None:
        keep = np.isin(candidates.ids, among, kind="table")
        candidates = Scores(candidates.ids[keep], candidates.values[keep])
    if not wishes:
        return Answer(candidates, pieces, corrections=corrections, unknown=found.unknown)

    minor_units = 10 ** store_currency().decimals
    nearest = meeting(wishes, candidates, catalog.specs, shelf.prices, minor_units)
    scores, dropped = nearest.scores, nearest.dropped
    if is_open and all(each.reading.price or each in dropped for each in wishes):
        # Nothing says what kind of thing is wanted. All that is cheap does not answer
        # "unicorn under 50", and only what has some RAM comes near to "RAM 64 GB".
        named = [each.attribute for each in dropped if each.reading.named and each.attribute]
        if named and not found.unknown:
            keep = catalog.specs.stating(named[0], len(shelf.rows))[scores.ids]
            scores = Scores(scores.ids[keep], scores.values[keep])
        elif found.unknown or not all(each.reading.price for each in wishes):
            scores = NO_SCORES
    return Answer(scores, pieces, wishes, dropped, corrections, found.unknown)


def _wishes(catalog: Snapshot, pieces: Sequence[str]) -> list[Wish]:
    glossary = catalog.specs.glossary
    synonyms = _other_words(live_synonyms.get(), glossary.language)
    readings = list(Parser(glossary, store_currency().code, synonyms).readings(pieces))
    if not readings:
        return []
    categories = _category_keys(catalog.shelf, glossary.language)
    return Judge(catalog.index, catalog.specs, pieces, categories).wishes(readings)[:MOST_WISHES]


def _find(catalog: Snapshot, text: str, exact: bool) -> Found:
    if not words(text, catalog.specs.glossary.language):
        return Found(NO_SCORES, {})
    return find(catalog.index, text, exact=exact, synonyms=live_synonyms.get())


def _rest(pieces: Sequence[str], wishes: Sequence[Wish]) -> str:
    taken = {at for wish in wishes for at in range(wish.reading.start, wish.reading.end)}
    return " ".join(piece for at, piece in enumerate(pieces) if at not in taken)


def _explained(wishes: Sequence[Wish]) -> int:
    return sum(wish.reading.end - wish.reading.start for wish in wishes)


@lru_cache(maxsize=1)
def _category_keys(shelf: Shelf, language: str) -> frozenset[bytes]:
    return frozenset(category_key(branch.name, language) for branch in shelf.tree.branches.values())


@lru_cache(maxsize=1)
def _other_words(synonyms: Synonyms, language: str) -> Mapping[str, Sequence[str]]:
    return {" ".join(tokens(phrase, language)): group for group in synonyms for phrase in group}
