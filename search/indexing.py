"""From products' texts to postings, a chunk of products at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from core.arrays import Floats, Ints
from search.index import DESCRIPTION_CHARACTERS, ProductText, SearchSettings
from search.postings import Postings, merged, packed
from search.words import pieces, terms, words_of_piece

CHUNK_PRODUCTS = 2000
# Barcodes and model codes never stop coming, so the lexicon starts afresh once it holds this many.
_MOST_PIECES = 80_000
_NUMBER = np.dtype("<i4")
_NAMES, _CATEGORY, _ATTRIBUTES, _DESCRIPTION = _FIELDS = range(4)


def postings_in_chunks(
    texts: Iterable[ProductText], settings: SearchSettings
) -> Iterator[Postings]:
    remaining, lexicon = iter(texts), _Lexicon()
    while chunk := list(islice(remaining, CHUNK_PRODUCTS)):
        if len(lexicon) > _MOST_PIECES:
            lexicon = _Lexicon()
        yield _postings(chunk, lexicon, settings)


def postings_in_memory(texts: Iterable[ProductText], settings: SearchSettings) -> Postings:
    return merged(list(postings_in_chunks(texts, settings)))


class _Lexicon:
    """Numbers the words met so far, and remembers those of each piece of text."""

    def __init__(self) -> None:
        self._numbers: dict[str, bytes] = {}
        self._terms = terms([])
        # By whether a piece follows a number: its word numbers, and whether the next does.
        self._pieces: tuple[dict[bytes, tuple[bytes, bool]], ...] = ({}, {})

    def __len__(self) -> int:
        return sum(map(len, self._pieces))

    def read(self, text: str) -> bytes:
        """The numbers of the text's words, packed."""
        found, known, after_number = [], self._pieces, False
        for piece in pieces(text) if text else ():
            try:
                numbers, after_number = known[after_number][piece]
            except KeyError:
                numbers, after_number = self._learn(piece, after_number)
            found.append(numbers)
        return b"".join(found)

    def words_and_terms(self) -> tuple[list[str], Ints]:
        """By word number."""
        words = list(self._numbers)
        self._terms = np.concatenate([self._terms, terms(words[len(self._terms) :])])
        return words, self._terms

    def _learn(self, piece: bytes, after_number: bool) -> tuple[bytes, bool]:
        words, ends_in_number = words_of_piece(piece.decode(), after_number=after_number)
        numbers, found = self._numbers, []
        for word in words:
            new = len(numbers).to_bytes(_NUMBER.itemsize, "little")
            found.append(numbers.setdefault(word, new))
        reading = self._pieces[after_number][piece] = b"".join(found), ends_in_number
        return reading


def _postings(
    texts: Sequence[ProductText], lexicon: _Lexicon, settings: SearchSettings
) -> Postings:
    word_numbers, places, title_words = _read(texts, lexicon)
    words, word_terms = lexicon.words_and_terms()
    distinct_terms, term_numbers = np.unique(word_terms, return_inverse=True)

    # One sort orders the words by term, product and field, and brings repeats together.
    keys = term_numbers[word_numbers] * (len(texts) * len(_FIELDS)) + places
    keys.sort()
    pairs, fields = np.divmod(keys[_firsts(keys)], len(_FIELDS))
    firsts = _firsts(pairs)
    shares = np.full(len(pairs), settings.repeat_share)
    shares[firsts] = 1
    sums = np.add.reduceat(shares * _field_weights(settings)[fields], firsts)
    held, products = np.divmod(pairs[firsts], len(texts))
    scales = 1 / (1 + settings.length_discount * (title_words / settings.usual_title_words - 1))
    starts = _firsts(held)

    named = np.flatnonzero(np.bincount(word_numbers[places % len(_FIELDS) != _DESCRIPTION]))
    return Postings.counted(
        distinct_terms[held[starts]],
        np.diff(starts, append=len(held)),
        np.array([text.id for text in texts], np.int32)[products],
        (sums * scales[products]).astype(np.float32),
    ).spelled(packed(sorted(filter(str.isalpha, [words[at] for at in named.tolist()]))))


def _read(texts: Sequence[ProductText], lexicon: _Lexicon) -> tuple[Ints, Ints, Ints]:
    """Each word's number and its place (a product's field), and the length of each title."""
    titles: list[bytes] = []
    fields: list[bytes] = []
    for text in texts:
        titles.append(lexicon.read(text.title))
        fields += (
            titles[-1] + lexicon.read(text.other_names),
            lexicon.read(text.category),
            lexicon.read(text.attributes),
            lexicon.read(text.description[:DESCRIPTION_CHARACTERS]),
        )
    places = np.repeat(np.arange(len(fields), dtype=np.int32), _word_counts(fields))
    return np.frombuffer(b"".join(fields), _NUMBER), places, _word_counts(titles)


def _word_counts(readings: Sequence[bytes]) -> Ints:
    return np.fromiter(map(len, readings), np.int64) // _NUMBER.itemsize


def _field_weights(settings: SearchSettings) -> Floats:
    return np.array(
        [1, settings.category_weight, settings.attribute_weight, settings.description_weight]
    )


def _firsts(ascending: Ints) -> Ints:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.diff(ascending, prepend=-1))
