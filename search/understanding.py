"""A shopper's query as a whole: its specifications are wishes, and the rest is sought as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial, reduce

import numpy as np

from catalog.categories import Tree
from core.arrays import Ints
from core.money import store_currency
from core.tables.numbers import is_written_for
from search.index import Index
from search.live import Snapshot
from search.neighbours import NO_SCORES, Scores, total
from search.query import Found, find
from search.specs.bounds import Money
from search.specs.measures import sole_measure, tokens
from search.specs.nearest import MOST_WISHES, meeting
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
    # No product has all the words.
    is_partial: bool = False
    # Those of the scores that match only a part of the words, or are another kind of thing.
    fillers: Ints = field(default_factory=lambda: NO_SCORES.ids)

    def without(self, wish: Wish) -> str:
        return _rest(self.pieces, [wish])


def answer(
    catalog: Snapshot,
    query: str,
    *,
    exact: bool = False,
    among: Ints | None = None,
    prices: Ints | None = None,
) -> Answer:
    """With `exact`, no word is respelled. `among` are the only products sought. `prices`, by
    product id, are those that the shopper will be shown, if not the best."""
    index = catalog.index if among is None else catalog.index.among(among)
    search = _Search(catalog, index, catalog.shelf.prices if prices is None else prices, exact)
    found = search.answer(query)
    respelled = words(" ".join(found.corrections), index.settings.language)
    if among is not None and any(len(catalog.index.matches(word).ids) for word in respelled):
        # A mug is no typo where only jugs are sold.
        return replace(search, exact=True).answer(query)
    return found


@dataclass(frozen=True)
class _Search:
    catalog: Snapshot
    index: Index
    prices: Ints
    exact: bool

    def answer(self, query: str) -> Answer:
        pieces = pieces_of(query)
        wishes = self._wishes(pieces)
        found = self._find(_sought(pieces, wishes) if wishes else query)
        if corrections := found.corrections:  # "lenvo" is a wish once it is spelled right
            respelled = [corrections.get(each, each) for each in pieces]
            more = self._wishes(respelled) if respelled != pieces else wishes
            if _explained(more) > _explained(wishes):
                pieces, wishes = respelled, more
                found = self._find(_sought(pieces, wishes))
        read = Answer(
            found.scores,
            pieces,
            wishes,
            (),
            corrections,
            found.unknown,
            is_partial=found.is_partial,
        )
        if not wishes:
            return replace(read, fillers=found.fillers)
        ids, values = found.scores
        if not len(ids):
            return self._by_wishes_alone(read)

        # Or cheap hiking gloves would answer "hiking boots under 50".
        is_whole = ~np.isin(ids, found.fillers) if len(found.fillers) else slice(None)
        nearest = self._meeting(read, Scores(ids[is_whole], values[is_whole]))
        rest = _rest(pieces, wishes)
        amount = sole_measure(tokens(rest, self.index.settings.language))
        if len(nearest.dropped) >= (worth := 1 if amount and amount.unit else _WORTH_OF_WORDS):
            without = self._by_wishes_alone(read)
            saved = len(nearest.dropped) - len(without.dropped)
            if saved >= worth and without.scores is not read.scores:
                return replace(without, dropped_words=rest, is_partial=False)
        return self._with_other_kinds(nearest, found)

    def _with_other_kinds(self, read: Answer, found: Found) -> Answer:
        """The black laptop bags follow the black laptops. Under any price limit, all bags would."""
        if read.dropped or not len(found.other_kinds) or any(w.reading.price for w in read.wishes):
            return read
        others = self._meeting(read, Scores(found.other_kinds, found.scores.at(found.other_kinds)))
        if others.dropped:
            return read
        return replace(read, scores=total([read.scores, others.scores]), fillers=others.scores.ids)

    def _by_wishes_alone(self, read: Answer) -> Answer:
        """No words say what kind of thing is wanted, so a wish must. All that is cheap does not
        answer "unicorn under 50", and only what has some RAM comes near to "RAM 64 GB"."""
        fits = [wish.fit for wish in read.wishes if wish.fit is not None]
        wanted = reduce(np.maximum, fits).astype(bool) if fits else self.index.for_sale
        if read.unknown and not (fits and wanted.any()):
            return read
        if fits and not wanted.any():
            attribute = next(wish.attribute for wish in read.wishes if wish.attribute is not None)
            wanted = self.index.for_sale & self.catalog.specs.stating(attribute, len(wanted))
        ids = np.flatnonzero(wanted)
        return self._meeting(read, Scores(ids, np.ones(len(ids), np.float32)))

    def _meeting(self, read: Answer, candidates: Scores) -> Answer:
        minor_units = 10 ** store_currency().decimals
        nearest = meeting(read.wishes, candidates, self.catalog.specs, self.prices, minor_units)
        return replace(read, scores=nearest.scores, dropped=nearest.dropped)

    def _wishes(self, pieces: Sequence[str]) -> list[Wish]:
        specs, language = self.catalog.specs, self.index.settings.language
        currency = store_currency()
        money = Money(currency.decimals, partial(is_written_for, currency))
        parser = Parser(specs.glossary, money, _other_words(live_synonyms.get(), language))
        if not (readings := list(parser.readings(pieces))):
            return []
        categories = _category_keys(self.catalog.shelf.tree, language)
        return Judge(self.index, specs, pieces, categories).wishes(readings)[:MOST_WISHES]

    def _find(self, text: str) -> Found:
        if not words(text, self.index.settings.language):
            return Found(NO_SCORES, {})
        return find(self.index, text, exact=self.exact, synonyms=live_synonyms.get())


def _rest(pieces: Sequence[str], wishes: Sequence[Wish]) -> str:
    taken = {at for wish in wishes for at in range(wish.reading.start, wish.reading.end)}
    return " ".join(piece for at, piece in enumerate(pieces) if at not in taken)


def _sought(pieces: Sequence[str], wishes: Sequence[Wish]) -> str:
    return " ".join([_rest(pieces, wishes), *(wish.reading.kept_word for wish in wishes)])


def _explained(wishes: Sequence[Wish]) -> int:
    return sum(wish.reading.end - wish.reading.start for wish in wishes)


@lru_cache(maxsize=1)
def _category_keys(tree: Tree, language: str) -> frozenset[bytes]:
    return frozenset(category_key(branch.name, language) for branch in tree.branches.values())


@lru_cache(maxsize=1)
def _other_words(synonyms: Synonyms, language: str) -> Mapping[str, Sequence[str]]:
    return {" ".join(tokens(phrase, language)): group for group in synonyms for phrase in group}
