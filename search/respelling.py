"""What a word that the catalog lacks was meant to be: another word, or the start of one."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats
from search.index import Index
from search.spelling import Speller

_SHORTEST = 3
_LETTERS_FOR_EDITS = (_SHORTEST, 5, 9)  # one edit, two and three
MOST_EDITS = len(_LETTERS_FOR_EDITS)
_MOST_COMPLETIONS = 100
_MOST_WEIGHED = 12
_SAMPLE = 1500
# Likelihoods are logarithms, as are these.
_EDIT_COST = 5.0
_COMPLETION_COST = 3.0
_MOST_COST_A_LETTER = 1.75  # or a store without pianos would offer plants
# A short word is near many others. Unless some product has the near one with another word of the
# query, it must be a likely slip: "dell laptop" is not about bells.
_SHORT = 5
_MOST_COST_OF_A_STRANGER = 1.0  # a letter
_SAME_START = 1.0
_SLIP = 2.0
_SAME_SOUND = 1.5
_CONTEXT_WEIGHT = 1.0
_SUPPORT_WEIGHT = 0.7
_VOWELS_AND_DOUBLES = re.compile(r"(?<=.)[aeiouyh]|(.)(?=\1)")
_SOUNDS = str.maketrans("ckqz", "ssss")


@dataclass(frozen=True)
class Guess:
    word: str
    is_completion: bool
    cost: float  # how unlike the typed word it is
    likelihood: float


def guesses(
    index: Index,
    word: str,
    context: Sequence[tuple[Array, float]],
    *,
    edits: int,
    fewest_products: int,
) -> list[Guess]:
    """The likeliest first, being those found with the rest of the query.

    `context` has, for each other word, its weight in every product and its rarity.
    """
    costs = costs_among([postings.speller for postings in index.segments], word, edits)
    if not costs:
        return []
    words = sorted(costs, key=lambda near: (costs[near], near))
    terms = index.terms([word, *words])
    sizes = index.sizes(terms)
    # One spelling for each term, and none for the word's own.
    _, firsts = np.unique(terms, return_index=True)
    firsts = firsts[(firsts > 0) & (sizes[firsts] >= fewest_products)]
    priors = np.log(sizes[firsts]) * _SUPPORT_WEIGHT - [costs[words[at - 1]] for at in firsts]
    found, most_of_a_stranger = [], _MOST_COST_OF_A_STRANGER * len(word)
    for at in firsts[np.argsort(-priors, kind="stable")[:_MOST_WEIGHED]].tolist():
        ids, _ = index.postings(terms[at], most=_SAMPLE)
        if len(ids):
            fit: Floats = np.zeros(len(ids))
            for weights, rarity in context:
                fit += (weights[ids] > 0) * (_CONTEXT_WEIGHT * rarity)
            near = words[at - 1]
            is_a_stranger = context and not fit.any() and sizes[at] <= _SAMPLE
            if is_a_stranger and len(word) <= _SHORT and costs[near] > most_of_a_stranger:
                continue
            support = _SUPPORT_WEIGHT * np.log(np.exp(fit).mean() * sizes[at])
            found.append(Guess(near, near.startswith(word), costs[near], support - costs[near]))
    return sorted(found, key=lambda guess: -guess.likelihood)


def costs_among(spellers: Iterable[Speller], word: str, edits: int) -> dict[str, float]:
    """How unlike it each word is that it may have been meant for."""
    if len(word) < _SHORTEST:
        return {}
    costs, sound, edits = {}, _sound(word), min(edits, _edits_for(word))
    for speller in spellers:
        for near, distance in speller.near(word, edits).items() if edits else ():
            if distance > _edits_for(near) or len(near) < _SHORTEST:
                continue
            if distance > 1 and near[0] not in word[:2]:  # a jacket is no bucket
                continue
            alike = _SAME_START * (near[0] == word[0]) + _SAME_SOUND * (_sound(near) == sound)
            costs[near] = _EDIT_COST * distance - alike - _SLIP * _is_slip(word, near, distance)
        for longer in speller.starting(word, _MOST_COMPLETIONS):
            costs[longer] = min(_COMPLETION_COST, costs.get(longer, _COMPLETION_COST))
    most = max(_EDIT_COST, _MOST_COST_A_LETTER * len(word))
    return {near: cost for near, cost in costs.items() if cost <= most}


def _edits_for(word: str) -> int:
    return max(1, bisect(_LETTERS_FOR_EDITS, len(word)))


def _is_slip(word: str, near: str, distance: int) -> bool:
    """Letters left out or swapped. Any one wrong letter is less likely, as there are so many."""
    return len(near) - len(word) == distance or sorted(word) == sorted(near)


def _sound(word: str) -> str:
    """Spelling by ear gets vowels and double letters wrong."""
    return _VOWELS_AND_DOUBLES.sub("", word.replace("ph", "f").translate(_SOUNDS))
