"""A shopper's query as a whole: its specifications are wishes, and the rest is sought as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce

import numpy as np

from catalog.categories import Tree
from core.arrays import Ints
from core.money import store_currency
from search.live import Snapshot
from search.neighbours import NO_SCORES, Scores
from search.query import Found, find
from search.specs.measures import tokens
from search.specs.nearest import MOST_WISHES, Nearest, meeting
from search.specs.parsing import Parser, pieces_of
from search.specs.wishes import Judge, Wish, category_key
from search.synonyms import Synonyms
from search.vocabulary import live_synonyms
from search.words import words

# The words outweigh one wish, and give way if that saves this many.
_WORTH_OF_WORDS = 2


@dataclass(frozen=True)
class Answer:
    scores: Scores
    # The query as it was read, in the pieces that the wishes count.
    pieces: Sequence[str] = ()
    wishes: Sequence[Wish] = ()
    dropped: Sequence[Wish] = ()
    corrections: dict[str, str] = field(default_factory=dict)
    unknown: Sequence[str] = ()
    # The rest of the query, if the wishes could only be met without it.
    dropped_words: str = ""

    def without(self, wish: Wish) -> str:
        return _rest(self.pieces, [wish])


def answer(
    catalog: Snapshot, query: str, *, exact: bool = False, among: Ints | None = None
) -> Answer:
    """With `exact`, no word is respelled. `among` are the only products sought, ascending."""
    pieces = pieces_of(query)
    wishes = _wishes(catalog, pieces)
    found = _find(catalog, _rest(pieces, wishes) if wishes else query, exact)
    if corrections := found.corrections:  # "lenvo" is a wish once it is spelled right
        respelled = [corrections.get(each, each) for each in pieces]
        more = _wishes(catalog, respelled) if respelled != pieces else wishes
        if _explained(more) > _explained(wishes):
            pieces, wishes = respelled, more
            found = _find(catalog, _rest(pieces, wishes), exact)
    matches = found.scores
    if among is not None:
        keep = np.isin(matches.ids, among, kind="table")
        matches = Scores(matches.ids[keep], matches.values[keep])
    read = Answer(matches, pieces, wishes, (), corrections, found.unknown)
    if not wishes:
        return read
    if not len(found.scores.ids):
        return _by_wishes_alone(catalog, read, among)

    nearest = _meeting(catalog, wishes, matches)
    if len(nearest.dropped) >= _WORTH_OF_WORDS:
        without = _by_wishes_alone(catalog, read, among)
        if len(nearest.dropped) - len(without.dropped) >= _WORTH_OF_WORDS and len(
            without.scores.ids
        ):
            return replace(without, dropped_words=_rest(pieces, wishes))
    return replace(read, scores=nearest.scores, dropped=nearest.dropped)


def _by_wishes_alone(catalog: Snapshot, read: Answer, among: Ints | None) -> Answer:
    """No words say what kind of thing is wanted, so a wish must. All that is cheap does not answer
    "unicorn under 50", and only what has some RAM comes near to "RAM 64 GB"."""
    stated = [
        (w.attribute, w.fit) for w in read.wishes if w.fit is not None and w.attribute is not None
    ]
    wanted = catalog.shelf.listed
    if stated:
        wanted = wanted & reduce(np.maximum, [fit for _, fit in stated]).astype(bool)
    if read.unknown and not (stated and wanted.any()):
        return read
    if stated and not wanted.any():
        wanted = catalog.shelf.listed & catalog.specs.stating(stated[0][0], len(wanted))
    ids = np.flatnonzero(wanted) if among is None else among[wanted[among]]
    nearest = _meeting(catalog, read.wishes, Scores(ids, np.ones(len(ids), np.float32)))
    return replace(read, scores=nearest.scores, dropped=nearest.dropped)


def _meeting(catalog: Snapshot, wishes: Sequence[Wish], candidates: Scores) -> Nearest:
    minor_units = 10 ** store_currency().decimals
    return meeting(wishes, candidates, catalog.specs, catalog.shelf.prices, minor_units)


def _wishes(catalog: Snapshot, pieces: Sequence[str]) -> list[Wish]:
    glossary = catalog.specs.glossary
    synonyms = _other_words(live_synonyms.get(), glossary.language)
    readings = list(Parser(glossary, store_currency().code, synonyms).readings(pieces))
    if not readings:
        return []
    categories = _category_keys(catalog.shelf.tree, glossary.language)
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
def _category_keys(tree: Tree, language: str) -> frozenset[bytes]:
    return frozenset(category_key(branch.name, language) for branch in tree.branches.values())


@lru_cache(maxsize=1)
def _other_words(synonyms: Synonyms, language: str) -> Mapping[str, Sequence[str]]:
    return {" ".join(tokens(phrase, language)): group for group in synonyms for phrase in group}
