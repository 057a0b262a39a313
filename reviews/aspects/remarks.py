"""What one sentence says about each aspect.

A contrast ("but") cuts a sentence into clauses, and a pause (a comma, "and") cuts those into parts.
An aspect is judged by the opinions nearest to it: in its part, or else in its clause.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from reviews.aspects.kinds import Aspect
from reviews.aspects.lexicon import Meaning, Role, Term

_NEGATION_REACH = 5  # tokens
_OWN_WORD = 2.0  # "overpriced" says more about the price than a "good" beside it
_NEGATED_COMPLAINT = 0.75  # "not bad" is faint praise
_FROM_ANOTHER_PART = 0.5
_AFTER_CONTRAST = 1.5  # "pricey, but worth it" ends on its verdict
_BY_CONTRAST_ALONE = 0.25
_FARTHEST_PART = 4
_PLAIN_REACH = 5  # tokens


class Remark(NamedTuple):
    aspect: Aspect
    score: float  # above 0 for praise, below for a complaint
    first: int  # the positions of the tokens that it spans; None runs to the sentence's end
    end: int | None
    cue: int  # that of the first word to name the aspect
    is_plain: bool  # its opinion stands beside that word, in a clause with no aside


@dataclass(slots=True)
class _Part:
    terms: list[tuple[Term, bool]] = field(default_factory=list)  # and whether each is negated

    def score(self, aspect: Aspect | None) -> float:
        """With no aspect, its tone about anything."""
        total = 0.0
        for term, is_negated in self.terms:
            value = _worth(term.meaning, aspect)
            if is_negated:
                value *= -_NEGATED_COMPLAINT if value < 0 else -1
            total += value
        return total

    def judges_near(self, aspect: Aspect, cue: int) -> bool:
        return any(
            abs(term.first - cue) <= _PLAIN_REACH and _worth(term.meaning, aspect)
            for term, _ in self.terms
        )

    def cues(self, clued: set[Aspect]) -> dict[Aspect, int]:
        """The aspects that it names, and where."""
        named: dict[Aspect, int] = {}
        hinted: dict[Aspect, int] = {}
        for (first, _, meaning), _ in self.terms:
            for aspect in meaning.topics | (meaning.clues & clued):
                named.setdefault(aspect, first)
            for aspect in meaning.hints:
                hinted.setdefault(aspect, first)
        return {aspect: at for aspect, at in hinted.items() if self.score(aspect)} | named


@dataclass(slots=True)
class _Clause:
    first: int
    end: int | None = None
    has_aside: bool = False
    parts: list[_Part] = field(default_factory=lambda: [_Part()])

    def remarks(self, clued: set[Aspect]) -> Iterator[Remark]:
        cues = [part.cues(clued) for part in self.parts]
        for aspect in set().union(*cues):
            places = [at for at, named in enumerate(cues) if aspect in named]
            own = [self.parts[at].score(aspect) for at in places]
            score = sum(own) if any(own) else self._nearest_score(aspect, places[0])
            is_plain = not self.has_aside and any(
                self.parts[at].judges_near(aspect, cues[at][aspect]) for at in places
            )
            yield Remark(aspect, score, self.first, self.end, cues[places[0]][aspect], is_plain)

    def _nearest_score(self, aspect: Aspect, at: int) -> float:
        """For "great price and quality", or "the price, the box and the lid are all fine"."""
        for distance in range(1, _FARTHEST_PART + 1):
            for other in (at - distance, at + distance):
                if 0 <= other < len(self.parts) and (score := self.parts[other].score(aspect)):
                    return score * _FROM_ANOTHER_PART
        return 0


def remarks(terms: list[Term]) -> Iterator[Remark]:
    meanings = {term.meaning for term in terms}
    clues = [aspect for meaning in meanings for aspect in meaning.clues]
    clued = {each for each, count in Counter(clues).items() if count > 1} if clues else set()
    if not clued and not any(meaning.topics or meaning.hints for meaning in meanings):
        return
    ruled_out = set().union(*(meaning.rules_out for meaning in meanings))
    clauses = _clauses(terms)
    for at, clause in enumerate(clauses):
        for remark in clause.remarks(clued):
            if remark.aspect in ruled_out:
                continue
            score = remark.score
            if at and score:
                score *= _AFTER_CONTRAST
            elif at and sum(part.score(None) for part in clauses[at - 1].parts) > 0:
                score = -_BY_CONTRAST_ALONE  # "Lovely, but the price!"
            yield remark._replace(score=score)


def _worth(meaning: Meaning, aspect: Aspect | None) -> float:
    if aspect is None:
        return meaning.opinion or sum(meaning.opinion_of.get(each, 0) for each in meaning.topics)
    if aspect in meaning.opinion_of:
        return meaning.opinion_of[aspect] * (_OWN_WORD if aspect in meaning.topics else 1)
    return meaning.opinion


def _clauses(terms: list[Term]) -> list[_Clause]:
    clauses, negated_until = [_Clause(0)], -1
    for term in terms:
        first, last, meaning = term
        if meaning.role is Role.NEGATION:
            negated_until = last + _NEGATION_REACH
        elif meaning.role is Role.CONTRAST:
            clauses[-1].end, negated_until = first, -1
            clauses.append(_Clause(last + 1))
        elif meaning.role is Role.ASIDE:
            clauses[-1].has_aside = True
            clauses[-1].parts[-1].terms.append((term, False))
        elif meaning.role is Role.PAUSE:
            negated_until = -1
            clauses[-1].parts.append(_Part())
        else:
            clauses[-1].parts[-1].terms.append((term, first <= negated_until))
    return clauses
