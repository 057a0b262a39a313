"""From the search index to named collections. For training only."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np
from sklearn.manifold import TSNE

from core.arrays import Array, Floats, Ints, best_first, look_up
from recommend.collections.grouping import NONE, find_centres, inherited_ids, nearest_centres
from recommend.collections.model import MEMBER, Collection, Collections
from recommend.collections.naming import Phrase, TopTerm, distinct_names, phrases_of
from recommend.collections.settings import FEWEST_PRODUCTS, LEAST_LIKENESS, collections_wanted
from recommend.collections.vectors import Vocabulary
from recommend.collections.wording import Wording
from search.index import Index, ProductText
from search.marks import stem_marks, title_terms

Reader = Callable[[list[int]], Iterable[ProductText]]

_SAMPLE = 20_000
_AT_A_TIME = 60_000
_PRODUCTS_READ = 50  # of each group, for its name
_TERMS_TRIED = 25
_KEYWORDS = 8
_RELATED = 4
_TERMS_STORED = 80  # of each centre


def fit_collections(index: Index, read: Reader, earlier: Collections) -> Collections:
    ids = np.flatnonzero(index.for_sale)
    members = np.zeros(len(index.for_sale), MEMBER)
    members["is_known"] = index.for_sale
    none = Collections((), earlier.last_id, members)
    if len(ids) < FEWEST_PRODUCTS:
        return none
    sample = _some(ids, _SAMPLE)
    wanted = collections_wanted(len(ids))
    vocabulary = Vocabulary.of(index, sample, wanted)
    if len(vocabulary.terms) < 2:
        return none
    vectors = vocabulary.vectors(index, sample)
    before = look_up(earlier.members, ids)
    last_night = look_up(earlier.members["collection"], sample) - 1
    centres = find_centres(vectors, wanted, last_night)

    groups, _ = nearest_centres(vectors, centres)
    largest_first = np.argsort(-np.bincount(groups + 1, minlength=len(centres) + 1)[1:])
    top_terms = list(_top_terms(vectors, groups, centres, vocabulary.terms))
    wording = Wording(index.settings.language)
    examples = (_some(sample[groups == group], _PRODUCTS_READ).tolist() for group in largest_first)
    phrases = [
        phrases_of(top_terms[group], list(read(its)), wording)
        for group, its in zip(largest_first, examples, strict=True)
    ]
    names = distinct_names(phrases)
    named = [at for at, name in enumerate(names) if name]
    if len(named) < 2:
        return none
    centres = centres[largest_first[named]]

    chunks = np.split(ids, range(_AT_A_TIME, len(ids), _AT_A_TIME))
    found = [
        nearest_centres(
            vectors if len(ids) <= _SAMPLE else vocabulary.vectors(index, each), centres
        )
        for each in chunks
    ]
    groups, likeness = map(np.concatenate, zip(*found, strict=True))
    known = before["is_known"]
    own_ids = inherited_ids(groups[known], before["collection"][known], len(centres))
    unused = count(earlier.last_id + 1)
    own_ids = [id_ or next(unused) for id_ in own_ids]
    members["collection"][ids] = np.where(groups == NONE, 0, np.array(own_ids)[groups])
    members["likeness"][ids] = likeness
    collections = [
        Collection(id_, names[at], _keywords(names[at], phrases[at]), related, place)
        for id_, at, related, place in zip(
            own_ids, named, _related(centres, own_ids), _places(centres).tolist(), strict=True
        )
    ]
    last_id = max(earlier.last_id, *own_ids)
    return Collections(collections, last_id, members, *_abridged(centres, vocabulary))


def _some(ids: Ints, most: int) -> Ints:
    """Ascending. Chosen by a hash of the id, so it is much the same sample every night."""
    return np.sort(ids[np.argsort(title_terms(ids))[:most]])


def _top_terms(vectors: Any, groups: Ints, centres: Floats, terms: Ints) -> Iterator[list[TopTerm]]:
    """Those that many in the group have, and few outside it."""
    holders = vectors.getnnz(axis=0)
    for group, centre in enumerate(centres):
        own = vectors[groups == group]
        inside = own.getnnz(axis=0)
        share_outside = (holders - inside) / max(vectors.shape[0] - own.shape[0], 1)
        lead = (inside / max(own.shape[0], 1) - share_outside).clip(min=0)
        scores = centre * np.sqrt(lead)
        best = best_first(scores, _TERMS_TRIED)
        yield [TopTerm(int(terms[at]), inside[at] / holders[at]) for at in best if scores[at] > 0]


def _keywords(name: list[str], phrases: list[Phrase]) -> list[str]:
    return list(dict.fromkeys([*name, *(each.text for each in phrases)]))[:_KEYWORDS]


def _related(centres: Floats, ids: list[int]) -> Iterator[list[int]]:
    for own, cosines in enumerate(centres @ centres.T):
        best = best_first(cosines, _RELATED + 1)
        yield [ids[at] for at in best if at != own and cosines[at] >= LEAST_LIKENESS]


def _places(centres: Floats) -> Floats:
    # The usual steps are made for thousands of points, and throw a few dozen about.
    plane = TSNE(
        perplexity=min(6, len(centres) / 2),
        early_exaggeration=2,
        learning_rate=5,
        method="exact",
        max_iter=500,
        random_state=0,
    )
    return np.asarray(plane.fit_transform(centres))


def _abridged(centres: Floats, vocabulary: Vocabulary) -> tuple[Array, Array, Array]:
    kept = np.concatenate([best_first(centre, _TERMS_STORED) for centre in centres])
    stems, firsts = np.unique(stem_marks(vocabulary.terms[kept]), return_index=True)
    return stems, vocabulary.weights[kept[firsts]], centres.T[kept[firsts]]
