"""Finds what a text says about each aspect, with the words that say it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from reviews.aspects.kinds import Aspect
from reviews.aspects.lexicon import lexicon
from reviews.aspects.remarks import Remark, remarks
from reviews.aspects.wording import TOKEN, sentences

NEGATIVE, NEUTRAL, POSITIVE = range(3)
LONGEST_QUOTE = 200
_LONGEST_TEXT = 20_000
_FEWEST_QUOTED_TOKENS = 3
_LOOSE_ENDS = " \t\r,،;:-–("


class Found(NamedTuple):
    aspect: Aspect
    sentiment: int  # a `Review.Sentiment`
    quote: str  # a piece of the text, letter for letter


def find_mentions(texts: Sequence[str], ratings: Sequence[float | None]) -> list[list[Found]]:
    """For each text, at most one mention of each aspect."""
    return [_mentions(text, rating) for text, rating in zip(texts, ratings, strict=True)]


def _mentions(text: str, rating: float | None) -> list[Found]:
    said: defaultdict[Aspect, dict[str, list[Remark]]] = defaultdict(dict)
    for sentence in dict.fromkeys(sentences(text[:_LONGEST_TEXT])):
        for remark in remarks(lexicon().terms(sentence)):
            said[remark.aspect].setdefault(sentence, []).append(remark)
    return [_verdict(aspect, said[aspect], rating) for aspect in sorted(said)]


def _verdict(aspect: Aspect, said: dict[str, list[Remark]], rating: float | None) -> Found:
    by_stars = 0 if rating is None else (rating >= 3.5) - (rating < 2.5)
    # Most seeming complaints in a happy review are about some other product, and the reverse.
    scores = {
        sentence: sum(each.score for each in made if each.is_plain or each.score * by_stars >= 0)
        for sentence, made in said.items()
    }
    total = sum(scores.values())
    # Stars are mostly about the thing itself, so they settle no other aspect.
    if aspect is Aspect.QUALITY and not any(each.score for made in said.values() for each in made):
        total = by_stars
    sign = (total > 0) - (total < 0)

    def fitness(sentence: str) -> tuple[float, ...]:
        made = said[sentence]
        if not sign:
            return (-abs(sum(each.score for each in made)),)
        lean = sign * scores[sentence]
        return lean > 0, any(each.is_plain for each in made), lean

    sentence = max(said, key=fitness)
    return Found(aspect, NEUTRAL + sign, _quote(sentence, said[sentence]))


def _quote(sentence: str, made: list[Remark]) -> str:
    """The clauses that speak of the aspect or, if they are long, the words around its name."""
    spans = [token.span() for token in TOKEN.finditer(sentence)]
    first, end = made[0].first, made[-1].end
    if len(spans[first:end]) < _FEWEST_QUOTED_TOKENS and len(sentence) <= LONGEST_QUOTE:
        return sentence
    start = spans[first][0] if first else 0
    stop = len(sentence) if end is None else spans[end][0]
    if stop - start > LONGEST_QUOTE:
        earliest = min(spans[made[0].cue][0] - LONGEST_QUOTE // 2, stop - LONGEST_QUOTE)
        start = next(begins for begins, _ in spans if begins >= max(start, earliest))
        limit = min(stop, start + LONGEST_QUOTE)
        stop = max((ends for _, ends in spans if start < ends <= limit), default=limit)
    return sentence[start:stop].strip(_LOOSE_ENDS)
