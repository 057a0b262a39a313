"""Answering a query: which products belong in the results, and how relevant each is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints, Mask, best_first
from search.index import Index, inverse_frequency
from search.interpreting import Interpretation
from search.marks import CATEGORY_NOUN, CLASSIFIED, FULL_WEIGHT, TITLE_NOUN
from search.neighbours import NO_SCORES, Scores
from search.ranking import lifts
from search.synonyms import Synonyms, thesaurus_of
from search.typed import MAX_QUERY_CHARACTERS, Typed
from search.words import paired

__all__ = ["MAX_QUERY_CHARACTERS", "Found", "find"]

RESCORED = 200
# With this many products that match the whole query, no other is shown.
_ENOUGH = 10
# Partial matches that score under this share of the best are noise.
_WEAKEST_SHARE = 0.15
# When no product matches the whole query, all within this share of the best are shown.
_NEARLY_BEST = 0.6
_BROKEN_BOND = 0.9
# Another kind of thing than was asked for keeps at most this share of its score, and of the best.
_OTHER_KIND = 0.5
_UNIT_IMPORTANCE = 0.4


@dataclass(frozen=True)
class Found:
    # By ascending id. Two scores within about a tenth of each other are of like relevance.
    scores: Scores
    # What each respelled word, as typed, was read as.
    corrections: dict[str, str]
    # The words, as typed, that no product has in any reading.
    unknown: tuple[str, ...] = ()
    # The products that only fill up a short list of whole matches, or are another kind of thing.
    fillers: Ints = field(default_factory=lambda: NO_SCORES.ids)
    # No product has all the known words, with those that belong together side by side.
    is_partial: bool = False
    # Those of the fillers that do match every word.
    other_kinds: Ints = field(default_factory=lambda: NO_SCORES.ids)


class Candidates(NamedTuple):
    ids: Ints
    scores: Floats
    # How many of the query's words each lacks, and of its bonds.
    missed: Ints


def find(
    index: Index,
    query: str,
    *,
    exact: bool = False,
    synonyms: Synonyms = (),
    weakest_share: float = _WEAKEST_SHARE,
) -> Found:
    """`exact` respells nothing. A `weakest_share` of 0 keeps partial matches beside whole ones."""
    read = interpreted(index, query, exact=exact, synonyms=synonyms)
    unmatched = np.flatnonzero(read.counts == 0).tolist()
    unknown = tuple(dict.fromkeys(map(read.typed.original, unmatched)))
    found = candidates(read, with_partial=not weakest_share) if len(read.known) else None
    if read.is_opaque and not (found and read.counts.all() and not found.missed.all()):
        found = found and _relatives(read, found)
        unknown = unknown if found else (read.typed.text,)
    if not found:
        return Found(NO_SCORES, {}, unknown)
    ids, missed = found.ids, found.missed
    scores, is_partial = _rescored(read, ids, found.scores), bool(missed.all())
    is_other = _not_the_kind(read, ids) if is_partial else _accessories(read, ids, missed == 0)
    if is_other.any():
        scores[is_other] *= _OTHER_KIND * min(1, scores[~is_other].max() / scores[is_other].max())
    if weakest_share and missed.any():
        kept = np.flatnonzero(_belonging(read, scores, missed, weakest_share))
        ids, scores, missed, is_other = ids[kept], scores[kept], missed[kept], is_other[kept]
    fillers = NO_SCORES.ids if is_partial else ids[is_other | (missed > 0)]
    others = ids[is_other & (missed == 0)]
    return Found(Scores(ids, scores), read.corrections, unknown, fillers, is_partial, others)


def interpreted(
    index: Index, query: str, *, exact: bool = False, synonyms: Synonyms = ()
) -> Interpretation:
    language = index.settings.language
    thesaurus = thesaurus_of(synonyms, language)
    return Interpretation(index, Typed(query, language), thesaurus, exact=exact)


def candidates(read: Interpretation, *, with_partial: bool = False) -> Candidates:
    rows = [read.weights[at] for at in read.known]
    # The root, as a rare word is often just a shopper's own way of saying it.
    importance = np.sqrt(inverse_frequency(read.counts[read.known], read.index.products))
    importance[read.is_unit[read.known]] *= _UNIT_IMPORTANCE
    shares = (importance / importance.sum()).astype(np.float32)

    ids = _whole_matches(read, rows, with_prose=with_partial)
    is_partial = with_partial or len(ids) < (1 if read.is_code else _ENOUGH)
    if is_partial:
        ids = _best_matches(rows, shares, ids)
    scores, missed = np.zeros(len(ids), np.float32), np.zeros(len(ids), np.uint8)
    covered = np.zeros(len(ids), np.float32)
    for row, share in zip(rows, shares, strict=True):
        weights = row.take(ids)
        scores += weights * (share / FULL_WEIGHT)
        if is_partial:
            covered += (weights > 0) * share
            missed += weights == 0
    if is_partial:
        scores *= covered**read.index.settings.coverage_power
        for bond in read.bonds:
            is_broken = ~bond.take(ids)
            scores[is_broken] *= _BROKEN_BOND
            missed += is_broken
    return Candidates(ids, scores, missed)


def _whole_matches(read: Interpretation, rows: Sequence[Array], *, with_prose: bool) -> Ints:
    """If there are enough without them, not those whose description alone has the words."""
    is_whole = reduce(np.minimum, rows) > 0
    for bond in read.bonds:
        is_whole &= bond
    if not with_prose:
        is_clear = is_whole & (reduce(np.maximum, rows) > read.index.settings.most_in_prose)
        if np.count_nonzero(is_clear) >= _ENOUGH:
            is_whole = is_clear
    return np.flatnonzero(is_whole)


def _best_matches(rows: Sequence[Array], shares: Floats, whole: Ints) -> Ints:
    """Summed in 16 bits, as this passes over every product."""
    sums = np.zeros(len(rows[0]), np.uint16)
    term = np.empty_like(sums)
    for row, share in zip(rows, shares, strict=True):
        sums += np.multiply(row, np.uint16(max(1, share * 220)), out=term)
    best = int(sums.max())
    sums[whole] = best
    for least in (0.7, 0.55, 0.4, 0):
        if np.count_nonzero(is_kept := sums > int(best * least)) >= RESCORED:
            break
    return np.flatnonzero(is_kept)


def _rescored(read: Interpretation, ids: Ints, scores: Floats) -> Floats:
    """The rest are taken to be a little worse than the last of those that were looked at."""
    best = best_first(scores, RESCORED)
    own = lifts(read, ids[best])
    last = np.sort(own[-RESCORED // 4 :])
    rescored = scores * np.float32(last[len(last) // 4])
    rescored[best] = scores[best] * own
    return rescored


def _relatives(read: Interpretation, found: Candidates) -> Candidates | None:
    """Of a code that no product has: those with a part of it as a code of their own, or with its
    longest number and what stands before that."""
    at = max(np.flatnonzero(read.is_number).tolist(), key=lambda at: len(read.words[at]))
    first = max(at - 1, 0)
    pair = paired(read.terms[first : first + 1], read.terms[first + 1 : first + 2])
    holders = [read.index.postings(pair[0])[0], *(ids for _, ids in read.codes)]
    kept = np.isin(found.ids, np.concatenate(holders))
    return (
        Candidates(found.ids[kept], found.scores[kept], found.missed[kept]) if kept.any() else None
    )


def _not_the_kind(read: Interpretation, ids: Ints) -> Mask:
    """Of partial matches: all but kettles, for "laptop kettle" and for "kettle red"."""
    left = list(read.plain)
    while (noun := read.typed.noun(left)) is not None:
        if (is_kind := read.marked(noun, CATEGORY_NOUN | TITLE_NOUN, ids)).any():
            if read.marked(noun, CATEGORY_NOUN, ids).any():  # titles alone also end in "red"
                return ~is_kind
            break
        left.remove(noun)
    return np.zeros(len(ids), bool)


def _accessories(read: Interpretation, ids: Ints, is_whole: Mask) -> Mask:
    """The laptop backpacks, once there are enough laptops."""
    noun = read.typed.noun(read.plain)
    if noun is not None and len(ids) > _ENOUGH:
        by_category = read.marked(noun, CATEGORY_NOUN, ids)
        if np.count_nonzero(by_category) >= _ENOUGH:
            by_title = read.marked(noun, TITLE_NOUN, ids)
            if np.count_nonzero(by_category & by_title & is_whole) >= _ENOUGH:
                return read.marked(noun, CLASSIFIED, ids) & ~by_category & ~by_title
    return np.zeros(len(ids), bool)


def _belonging(read: Interpretation, scores: Floats, missed: Ints, weakest_share: float) -> Mask:
    """Too few whole matches are joined by the best that have most of the query."""
    kept: Mask = missed == 0
    best = scores.max()
    may_join = ~kept & (scores >= weakest_share * best)
    if kept.any():
        may_join &= missed < len(read.known) / 2
    else:
        kept = scores >= _NEARLY_BEST * best
        may_join &= ~kept
    waiting = np.flatnonzero(may_join)
    if (room := _ENOUGH - int(np.count_nonzero(kept))) > 0:
        kept[waiting[best_first(scores[waiting], room)]] = True
    return kept
