"""A second look at the best candidates: how does each title have the query's words?"""

from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints, Mask
from search import marks
from search.interpreting import Interpretation
from search.languages import language_of

# Of the logarithm of the score. `python -m benchmarks.search_fitting` fits them.
WEIGHTS = {
    "words missing": -0.21,
    "doubt about the words missing": 0.04,
    "first word missing": -0.05,
    "share in order": 0.29,
    "share in order after a number": 0.51,
    "share nearly in order after a number": 0.39,
    "share in the head": 0.06,
    "words in another form": -0.56,
    "same kind": 0.1,
    "same start": 0.06,
    "title length": -0.05,
}
# Set, not fitted. A lone letter means little apart from the word before it, as in "vitamin C".
_LETTER_IN_PLACE = 0.2


def lifts(query: Interpretation, ids: Ints) -> Floats:
    """What to multiply each product's first score by."""
    logarithms = np.zeros(len(ids))
    for name, values in features(query, ids).items():
        logarithms += WEIGHTS[name] * values
    for before, at in pairwise(query.plain):
        if at == before + 1 and len(query.words[at]) == 1 and query.words[at].isascii():
            logarithms += _LETTER_IN_PLACE * query.index.in_a_row(ids, query.terms[before : at + 1])
    return np.exp(logarithms)


def features(query: Interpretation, ids: Ints) -> dict[str, Floats]:
    known = query.known
    is_number, is_unit = query.is_number[known], query.is_unit[known]
    is_plain = ~is_number & ~is_unit
    is_held = np.array([query.weights[at].take(ids) > 0 for at in known])

    titles = query.index.titles(ids)
    titles = titles[:, : np.count_nonzero(titles.any(axis=0)) + 1]
    hits, same_form = _hits(query, titles)
    # Two words may also be joined into one.
    in_order = _any((hits[:, :-1] << 1) & (hits[:, 1:] | hits[:, :-1]))
    in_head = _any(hits * (titles & marks.IN_HEAD > 0))
    for span, holders in query.codes:  # which may be in the model, or punctuated otherwise
        has_code, parts = np.isin(ids, holders), _bits(np.isin(known, span))
        in_order |= has_code * np.uint32(parts & parts << 1)
        in_head |= has_code * (parts & ~_any(hits))
    nearly = _any((hits[:, :-2] << 1) & hits[:, 2:]) & ~in_order  # "2x4" in "2 in. x 4 in."
    kinds = _any(hits * (titles & marks.KIND > 0))
    noun = _bits(known == query.typed.noun(query.plain))

    def share(bits: Ints) -> Floats:
        return np.bitwise_count(bits) / len(known)

    return {
        "words missing": np.count_nonzero(~is_held[is_plain], axis=0),
        "doubt about the words missing": query.doubts[known] @ ~is_held,
        "first word missing": ~is_held[0],
        "share in order": share(in_order),
        "share in order after a number": share(in_order >> 1 & _bits(is_number)),
        "share nearly in order after a number": share(nearly >> 1 & _bits(is_number)),
        "share in the head": share(in_head),
        "words in another form": np.bitwise_count(_any(hits) & ~_any(same_form)),
        "same kind": kinds & noun > 0,
        "same start": hits[:, 0] & 1 > 0,
        "title length": np.log1p(np.count_nonzero(titles & marks.IN_TITLE, axis=1)),
    }


def _hits(query: Interpretation, titles: Ints) -> tuple[Ints, Ints]:
    """For each word of each title, a bit for each word of the query that it stands for; and the
    same where it also has the form that was typed."""
    language = language_of(query.index.settings.language)
    hits, same_form = np.zeros((2, *titles.shape), np.uint32)
    stems, forms = titles & marks.STEM, titles & (marks.STEM | marks.FORM)
    for number, at in enumerate(query.known.tolist()):
        readings, bit = query.read_as[at], np.uint32(1 << number)
        for word, stem in zip(readings, marks.stem_marks(query.index.terms(readings)), strict=True):
            hits |= (stems == stem) * bit
            same_form |= (forms == stem | language.form(word)) * bit
    return hits, same_form


def _any(bits: Ints) -> Ints:
    in_each_title: Ints = np.bitwise_or.reduce(bits, axis=1)
    return in_each_title


def _bits(flags: Mask) -> int:
    return int((1 << np.flatnonzero(flags)).sum())
