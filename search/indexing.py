"""From products' texts to postings, a chunk of products at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, islice

import numpy as np

from core.arrays import Ints, Mask
from search import marks
from search.codes import codes_in, is_distinctive, sku_keys, whole_codes
from search.folding import folded
from search.index import DESCRIPTION_CHARACTERS, ProductText, SearchSettings
from search.languages import Language, language_of
from search.lexicon import Lexicon
from search.postings import Postings, merged, packed
from search.words import as_fragments, hashed, paired, tidied

CHUNK_PRODUCTS = 1000
# Barcodes and model codes never stop coming, so the lexicon starts afresh once it holds this many.
_MOST_PIECES = 80_000
_LONGEST_SPELLING = 40
# A product's texts, as they are read. The leaf is its category's own name, if that is one thing.
_HEAD, _TAIL, _NAMES, _PATH, _LEAF, _ATTRIBUTES, _DESCRIPTION = _TEXTS = range(7)
# What is noted of a term in a product, a bit for each: mostly, where it is.
_NAMED, _CATEGORY, _ATTRIBUTE, _PROSE, _DEFINING, _NOT_A_WORD, _TITLE_NOUN, _CLASSIFIED = range(8)
_PLACE_OF_TEXT = np.array([_NAMED, _NAMED, _NAMED, _CATEGORY, _CATEGORY, _ATTRIBUTE, _PROSE])
_PLACE_BITS = 3


def postings_in_chunks(
    texts: Iterable[ProductText], settings: SearchSettings
) -> Iterator[Postings]:
    remaining, lexicon = iter(texts), Lexicon(language_of(settings.language))
    while chunk := list(islice(remaining, CHUNK_PRODUCTS)):
        if len(lexicon) > _MOST_PIECES:
            lexicon = Lexicon(lexicon.language)
        yield _Chunk(chunk, lexicon, settings).postings()


def postings_in_memory(texts: Iterable[ProductText], settings: SearchSettings) -> Postings:
    return merged(list(postings_in_chunks(texts, settings)))


class _Chunk:
    def __init__(
        self, texts: Sequence[ProductText], lexicon: Lexicon, settings: SearchSettings
    ) -> None:
        self.lexicon, self.settings = lexicon, settings
        self.ids = np.array([text.id for text in texts], np.int32)
        tidy = [_tidied(text, lexicon.language) for text in texts]
        self.codes = [
            _codes(text.skus, *each[: _NAMES + 1]) for each, text in zip(tidy, texts, strict=True)
        ]
        words, text_numbers, is_fragment = lexicon.read(chain.from_iterable(tidy))
        products, texts_of = np.divmod(text_numbers, len(_TEXTS))
        # Descriptions are most of the words, and all that matters is which they have.
        is_prose = texts_of == _DESCRIPTION
        self.prose, self.prose_products = words[is_prose], products[is_prose]
        rest = np.flatnonzero(~is_prose)
        self.words, self.products, self.texts = words[rest], products[rest], texts_of[rest]
        self.is_fragment, self.is_prose_fragment = is_fragment[rest], is_fragment[is_prose]
        self.is_kind = self._kinds()

    def postings(self) -> Postings:
        lexicon = self.lexicon
        spelled = np.flatnonzero(np.bincount(self.words, minlength=len(lexicon.words)))
        spellings = [lexicon.words[at] for at in spelled[~lexicon.is_number[spelled]].tolist()]
        return merged([self._term_rows(), self._title_rows()]).spelled(
            packed(sorted(word for word in spellings if len(word) <= _LONGEST_SPELLING))
        )

    def _kinds(self) -> Mask:
        """The nouns of each title's head and of each category, by where the language puts them."""
        is_measure = self.lexicon.is_number[self.words]
        is_measure[1:] |= is_measure[:-1] & self.lexicon.is_unit[self.words[1:]]
        is_measure |= self.is_fragment
        is_kind = np.zeros(len(self.words), bool)
        for text in (_HEAD, _LEAF):
            at = np.flatnonzero((self.texts == text) & ~is_measure)
            at = at if self.lexicon.language.is_noun_first else at[::-1]
            is_kind[at[_firsts(self.products[at])]] = True
        return is_kind

    def _term_rows(self) -> Postings:
        pairs, pair_at = self._pairs()
        codes = hashed(chain.from_iterable(self.codes))
        owners = np.arange(len(self.ids)).repeat(list(map(len, self.codes)))
        is_own = np.fromiter(chain.from_iterable(map(dict.values, self.codes)), bool)
        words = self.lexicon.terms
        in_codes = np.append(self.words[self.is_fragment], self.prose[self.is_prose_fragment])
        parts = words, as_fragments(words[in_codes]), pairs, codes
        distinct, numbers = np.unique(np.concatenate(parts), return_inverse=True)
        of_word, of_fragment, of_pair, of_code = np.split(
            numbers, np.cumsum([len(part) for part in parts[:-1]])
        )
        named, prose = of_word[self.words], of_word[self.prose]
        named[self.is_fragment], prose[self.is_prose_fragment] = np.split(
            of_fragment, [np.count_nonzero(self.is_fragment)]
        )
        places = _PLACE_OF_TEXT[self.texts]
        nouns = np.flatnonzero(self.is_kind & (self.texts == _LEAF))
        title_nouns = np.flatnonzero(self.is_kind & (self.texts == _HEAD))
        # One sort orders all by term and product, and brings repeats together.
        product_bits = len(self.ids).bit_length()
        keys = np.concatenate(
            [
                (term << product_bits | product) << _PLACE_BITS | place
                for term, product, place in (
                    (named, self.products, places),
                    (prose, self.prose_products, _PROSE),
                    (named[nouns], self.products[nouns], _DEFINING),
                    (named[title_nouns], self.products[title_nouns], _TITLE_NOUN),
                    (of_pair, self.products[pair_at], places[pair_at]),
                    (of_pair, self.products[pair_at], _NOT_A_WORD),
                    (of_code, owners, _NAMED),
                    (of_code, owners, _NOT_A_WORD),
                    (of_code[is_own], owners[is_own], _DEFINING),
                )
            ]
        )
        keys.sort()
        entries = keys >> _PLACE_BITS
        firsts = _firsts(entries)
        bits = np.uint8(1) << (keys.astype(np.uint8) & (1 << _PLACE_BITS) - 1)
        held_in = np.bitwise_or.reduceat(bits, firsts)
        entries = entries[firsts]
        held, products = entries >> product_bits, entries & (1 << product_bits) - 1
        starts = _firsts(held)
        lengths = np.bincount(self.products[self.texts <= _TAIL], minlength=len(self.ids))
        lengths = lengths.clip(max=marks.TITLE_WORDS) << 8
        lengths[self._classified(named, nouns)] |= 1 << _CLASSIFIED
        return Postings.counted(
            distinct[held[starts]],
            np.diff(starts, append=len(held)),
            self.ids[products],
            _mark_table(self.settings).take(lengths[products] | held_in),
        )

    def _classified(self, terms: Ints, nouns: Ints) -> Ints:
        """The products that have their category's noun in the head of their title."""
        noun_of = np.full(len(self.ids), -1)
        noun_of[self.products[nouns]] = terms[nouns]
        return self.products.compress((self.texts == _HEAD) & (terms == noun_of[self.products]))

    def _pairs(self) -> tuple[Ints, Ints]:
        """Neighbours of which one is a number, or both are of an unspaced script; and where."""
        is_number = self.lexicon.is_number[self.words]
        is_unspaced = self.lexicon.is_unspaced[self.words]
        at = np.flatnonzero(
            (is_number[:-1] | is_number[1:] | (is_unspaced[:-1] & is_unspaced[1:]))
            & (np.diff(self.products) == 0)
            & (np.diff(self.texts) == 0)
        )
        terms = self.lexicon.terms
        return paired(terms[self.words[at]], terms[self.words[at + 1]]), at

    def _title_rows(self) -> Postings:
        ranks = np.arange(len(self.words)) - self.products.searchsorted(self.products)
        in_title = (self.texts <= _TAIL) & (ranks < marks.TITLE_WORDS)
        at = np.flatnonzero(in_title | (self.is_kind & (self.texts == _LEAF)))
        words, products = self.words[at], self.products[at]
        flags = (
            in_title * marks.IN_TITLE
            | (self.texts == _HEAD) * marks.IN_HEAD
            | self.is_kind * marks.KIND
        )
        values = marks.stem_marks(self.lexicon.terms[words]) | self.lexicon.forms[words] | flags[at]
        terms = marks.title_terms(self.ids[products])
        order = terms.argsort(kind="stable")
        distinct, counts = np.unique(terms, return_counts=True)
        ids = self.ids[products[order]]
        return Postings.counted(distinct, counts, ids, values[order].astype(np.uint32))


def _tidied(text: ProductText, language: Language) -> tuple[str, ...]:
    return (
        *_head_and_tail(tidied(text.title, language), language),
        text.other_names and tidied(text.other_names, language),
        *_path_and_leaf(text.category, language),
        text.attributes and tidied(text.attributes, language),
        text.description and tidied(text.description[:DESCRIPTION_CHARACTERS], language),
    )


def _codes(skus: Iterable[str], head: str, tail: str, names: str) -> dict[str, bool]:
    """With whether each is the product's own: it is not in "Case for WH-1000XM4"."""
    codes = dict.fromkeys(codes_in(f"{tail} {names}"), False)
    for code in chain(codes_in(head), whole_codes(names.split(" ; "))):
        codes[code] = is_distinctive(code)
    for sku in skus:
        if keys := sku_keys(folded(sku)):
            for start in keys[:-1]:
                codes.setdefault(start, False)
            codes[keys[-1]] = True
    return codes


def _head_and_tail(tidy: str, language: Language) -> tuple[str, str]:
    end = _end_of_head(language).search(tidy)
    return (tidy[: end.start()], tidy[end.start() :]) if end else (tidy, "")


@lru_cache(2000)
def _path_and_leaf(categories: str, language: Language) -> tuple[str, str]:
    path = tidied(categories, language)
    name = path.partition(" ; ")[0].rpartition(">")[2]
    is_several = "&" in name or "," in name or not language.conjunctions.isdisjoint(name.split())
    return path, "" if is_several else _head_and_tail(name.strip(), language)[0]


@cache
def _end_of_head(language: Language) -> re.Pattern[str]:
    prepositions = "|".join([*language.prepositions, "-"])
    return re.compile(rf"[ ,](?:(?<=, )|(?<!\d )(?=(?:{prepositions}) )|(?=[(\[|]))")


@cache
def _mark_table(settings: SearchSettings) -> Ints:
    """By the length of the product's title, then by a bit for each place that has the term."""

    def has(place: int) -> Mask:
        return np.arange(256) & 1 << place > 0

    is_named = has(_NAMED)
    fields = np.array(
        [
            is_named,
            has(_CATEGORY) * settings.category_weight,
            has(_ATTRIBUTE) * settings.attribute_weight,
            has(_PROSE) * settings.description_weight,
        ]
    )
    best = fields.max(axis=0)
    repeats = settings.repeat_share * (fields.sum(axis=0) - best)
    weights = np.maximum(best, has(_DEFINING) * settings.defining_weight) + repeats
    lengths = np.arange(marks.TITLE_WORDS + 1)[:, None] / settings.usual_title_words
    weights = marks.FULL_WEIGHT * weights / (1 + settings.length_discount * (lengths - 1))
    flags = (
        is_named * marks.NAMED
        | ~has(_NOT_A_WORD) * marks.WORD
        | has(_TITLE_NOUN) * marks.TITLE_NOUN
        | (has(_DEFINING) & ~has(_NOT_A_WORD)) * marks.CATEGORY_NOUN
        | has(_CLASSIFIED) * marks.CLASSIFIED
    )
    table: Ints = (weights.round().clip(1, 255).astype(int) | flags).astype(np.uint32).ravel()
    return table


def _firsts(grouped: Ints) -> Ints:
    """Where each run of equal values starts."""
    is_first = np.ones(len(grouped), bool)
    np.not_equal(grouped[1:], grouped[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)
