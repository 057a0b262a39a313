"""What one sentence says about each aspect.

A contrast ("but") cuts a sentence into clauses, and a pause (a comma, "and") cuts those into parts.
An aspect is judged by the opinions nearest to it: in its part, or else in its clause.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from reviews.aspects.kinds import Aspect
from reviews.aspects.lexicon import Role, Term

_NEGATION_REACH = 6  # tokens
_OWN_WORD = 2.0  # "overpriced" says more about the price than a "good" beside it
_NEGATED_COMPLAINT = 0.75  # "not bad" is faint praise
_AFTER_CONTRAST = 1.5  # "pricey, but worth it" ends on its verdict
_BY_CONTRAST = 0.25


class Remark(NamedTuple):
    aspect: Aspect
    score: float  # above 0 for praise, below for a complaint
    first: int  # the positions of the tokens that it spans; None runs to the end
    end: int | None


@dataclass(slots=True)
class _Part:
    terms: list[tuple[Term, bool]] = field(default_factory=list)  # and whether each is negated
    aspects: set[Aspect] = field(default_factory=set)

    def score(self, aspect: Aspect | None, *, borrowed: bool = False) -> float:
        total = 0.0
        for (_, _, meaning), is_negated in self.terms:
            value: float = meaning.opinion
            if aspect is None:
                value = value or sum(
                    meaning.opinion_of[each] for each in meaning.topics & set(meaning.opinion_of)
                )
            elif aspect in meaning.opinion_of:
                value = meaning.opinion_of[aspect] * _OWN_WORD
            if is_negated:
                value *= -_NEGATED_COMPLAINT if value < 0 else -1
            total += value
        return total


@dataclass(slots=True)
class _Clause:
    first: int
    end: int | None = None
    parts: list[_Part] = field(default_factory=lambda: [_Part()])

    def score(self, aspect: Aspect) -> float:
        own = [part.score(aspect) for part in self.parts if aspect in part.aspects]
        if any(own):
            return sum(own)
        # "Great price and quality", or "the box, the lid and the price are all fine".
        at = next(at for at, part in enumerate(self.parts) if aspect in part.aspects)
        nearest = sorted(range(len(self.parts)), key=lambda other: abs(other - at - 0.1))
        return next(filter(None, (self.parts[other].score(aspect) for other in nearest)), 0) / 2

    def tone(self) -> float:
        return sum(part.score(None) for part in self.parts)


def remarks(terms: list[Term]) -> Iterator[Remark]:
    if not any(term.meaning.topics or term.meaning.hints for term in terms):
        return
    clauses = _clauses(terms)
    for at, clause in enumerate(clauses):
        for part in clause.parts:
            _name_aspects(part)
        for aspect in set().union(*(part.aspects for part in clause.parts)):
            score = clause.score(aspect)
            if at and score:
                score *= _AFTER_CONTRAST
            elif at and (before := clauses[at - 1].tone()):  # "lovely, but the price!"
                score = -_BY_CONTRAST if before > 0 else _BY_CONTRAST
            yield Remark(aspect, score, clause.first, clause.end)


def _clauses(terms: list[Term]) -> list[_Clause]:
    clauses, negated_until = [_Clause(0)], -1
    for term in terms:
        meaning = term.meaning
        if meaning.role is Role.NEGATION:
            negated_until = term.last + _NEGATION_REACH
        elif meaning.role is Role.CONTRAST:
            clauses[-1].end, negated_until = term.first, -1
            clauses.append(_Clause(term.last + 1))
        elif meaning.role is Role.PAUSE:
            negated_until = -1
            clauses[-1].parts.append(_Part())
        else:
            clauses[-1].parts[-1].terms.append((term, term.first <= negated_until))
    return clauses


def _name_aspects(part: _Part) -> None:
    for term, _ in part.terms:
        part.aspects |= term.meaning.topics
        part.aspects.update(aspect for aspect in term.meaning.hints if part.score(aspect))
