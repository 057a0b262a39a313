"""From products' texts to postings, a chunk of products at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from core.arrays import Floats, Ints
from search.index import DESCRIPTION_CHARACTERS, ProductText, SearchSettings
from search.lexicon import Lexicon
from search.postings import Postings, merged, packed

CHUNK_PRODUCTS = 1000
# Barcodes and model codes never stop coming, so the lexicon starts afresh once it holds this many.
_MOST_PIECES = 80_000
_NAMES, _CATEGORY, _ATTRIBUTES, _DESCRIPTION = _FIELDS = range(4)


def postings_in_chunks(
    texts: Iterable[ProductText], settings: SearchSettings
) -> Iterator[Postings]:
    remaining, lexicon = iter(texts), Lexicon()
    while chunk := list(islice(remaining, CHUNK_PRODUCTS)):
        if len(lexicon) > _MOST_PIECES:
            lexicon = Lexicon()
        yield _postings(chunk, lexicon, settings)


def postings_in_memory(texts: Iterable[ProductText], settings: SearchSettings) -> Postings:
    return merged(list(postings_in_chunks(texts, settings)))


def _postings(texts: Sequence[ProductText], lexicon: Lexicon, settings: SearchSettings) -> Postings:
    word_numbers, places, title_words = _read(texts, lexicon)
    distinct_terms, term_numbers = np.unique(lexicon.terms, return_inverse=True)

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
    ).spelled(packed(sorted(filter(str.isalpha, [lexicon.words[at] for at in named.tolist()]))))


def _read(texts: Sequence[ProductText], lexicon: Lexicon) -> tuple[Ints, Ints, Ints]:
    """Each word's number and its place (a product's field), and the length of each title."""
    word_numbers, text_numbers = lexicon.read(
        each
        for text in texts
        for each in (
            text.title,
            text.other_names,
            text.category,
            text.attributes,
            text.description[:DESCRIPTION_CHARACTERS],
        )
    )
    firsts = np.arange(len(texts), dtype=np.int32) * len(_FIELDS)
    places = np.add.outer(firsts, np.array([_NAMES, *_FIELDS], np.int32))
    counts = np.bincount(text_numbers, minlength=places.size).reshape(places.shape)
    return word_numbers, places.ravel()[text_numbers], counts[:, 0]


def _field_weights(settings: SearchSettings) -> Floats:
    return np.array(
        [1, settings.category_weight, settings.attribute_weight, settings.description_weight]
    )


def _firsts(ascending: Ints) -> Ints:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.diff(ascending, prepend=-1))
