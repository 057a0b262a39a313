"""The stretches of a query that could be specifications, going by the glossary alone."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from core.arrays import Ints
from search.specs.bounds import Limit, Money, PriceRange, read_limit, read_price_range
from search.specs.glossary import (
    AMOUNT,
    BARE,
    BRAND,
    NO_PHRASE,
    WORD,
    Glossary,
    Phrase,
    hashed,
    negated,
)
from search.specs.measures import Measure, Tokens, is_amount, sole_measure, tokens
from search.specs.wording import FREE, LIMITS_BEHIND, MULTIPLES, NO, WITHOUT

_PIECE = re.compile(r"(?:[^\s,;:=،]|(?<=\d),(?=\d)|(?<=[<>])=)+")
_NEGATION = re.compile(rf"(?:{'|'.join(sorted(WITHOUT))})[ -](.+)|(.+)[ -]{FREE}")
_LIMIT_BEHIND = re.compile(rf"(?<!\d)(\d{{1,12}}) ?元?({'|'.join(LIMITS_BEHIND)})")
_MILLIONS = tuple(f" {word}" for word in MULTIPLES if len(word) > 1)  # "under a million"
_MOST_PIECES = 24
_LONGEST_STRETCH = 7
_LONGEST_NAME = 3
_SHORTEST_PART, _LONGEST_PART = 3, 12


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to take the pieces from `start` up to `end`."""

    start: int
    end: int
    text: str
    merit: float
    price: PriceRange | None = None
    phrase: Phrase = NO_PHRASE
    value: Tokens = ()
    named: frozenset[int] = frozenset()  # the attributes that its words may name
    # If nothing has the value, the attributes that have others like it.
    lacking: frozenset[int] = frozenset()
    measure: Measure | None = None
    limit: Limit | None = None
    is_negative: bool = False

    @property
    def kept_word(self) -> str:
        """If there is no iPhone 16, it is still an iPhone that is wanted."""
        return (_counted_word(self.value) or "") if self.lacking and not self.limit else ""


def pieces_of(query: str) -> list[str]:
    return _PIECE.findall(
        _LIMIT_BEHIND.sub(lambda limit: f" {LIMITS_BEHIND[limit[2]]}{limit[1]} ", query)
    )


def likeliest(readings: Sequence[Reading]) -> list[Reading]:
    """The readings that explain most of the query without overlapping."""
    best: dict[int, tuple[float, list[Reading]]] = {0: (0, [])}
    for end in range(1, max((each.end for each in readings), default=0) + 1):
        ending = [
            (best[each.start][0] + each.merit, [*best[each.start][1], each])
            for each in readings
            if each.end == end
        ]
        best[end] = max([best[end - 1], *ending], key=lambda choice: choice[0])
    return best[len(best) - 1][1]


class Parser:
    def __init__(
        self, glossary: Glossary, money: Money, synonyms: Mapping[str, Sequence[str]]
    ) -> None:
        self._glossary = glossary
        self._money = money
        self._synonyms = synonyms
        self._holding = cache(glossary.holding)
        self._meant_by = cache(self._find_meant)

    def readings(self, pieces: Sequence[str]) -> Iterator[Reading]:
        count = min(len(pieces), _MOST_PIECES)
        for start in range(count):
            for end in range(start + 1, min(start + _LONGEST_STRETCH, count) + 1):
                if _is_negated(pieces, start, end):
                    continue
                text = " ".join(pieces[start:end])
                # Of two stretches that say the same, the one without a stray "with" is better.
                blank = Reading(start, end, text, merit=-0.5 - 0.01 * (end - start))
                if best := max(self._of(blank), key=lambda each: each.merit, default=None):
                    yield best

    def _of(self, blank: Reading) -> Iterator[Reading]:
        has_number = any(map(str.isdigit, blank.text)) or blank.text.endswith(_MILLIONS)
        if has_number and (price := read_price_range(blank.text, self._money)):
            merit = blank.merit + blank.end - blank.start + 0.4
            yield replace(blank, price=price, limit=read_limit(blank.text), merit=merit)
        if not len(self._glossary.keys):
            return
        whole = tokens(blank.text, self._glossary.language)
        if has_number and (limit := read_limit(blank.text)):
            rest = tokens(limit.rest, self._glossary.language)
            yield from self._limited(
                replace(blank, limit=limit), rest, max(len(whole), len(rest) + 1)
            )
        if lacked := _NEGATION.fullmatch(blank.text.casefold()):
            name = tokens(lacked[1] or lacked[2], self._glossary.language)
            if name and len((phrase := self._holding((negated(name),))).facts):
                phrase = Phrase.of_whole(phrase.facts)
                yield replace(
                    blank, phrase=phrase, is_negative=True, merit=blank.merit + len(name) + 1
                )
        for name, value in _splits(whole):
            named = self._meant_by(name, any(map(is_amount, value))) if name else frozenset()
            if named or (not name and _can_stand_alone(value)):
                merit = blank.merit + len(whole) + 0.3 * bool(name)
                yield from self._valued(blank, merit, value, named)

    def _valued(
        self, blank: Reading, merit: float, value: Tokens, named: frozenset[int]
    ) -> Iterator[Reading]:
        measure = sole_measure(value)
        found = [self._within(self._meaning(each), named) for each in _spellings(value)]
        if measure and measure.unit:
            found.append(self._within(self._bare(measure, is_named=bool(named)), named))
        if found := [each for each in found if len(each.facts)]:
            phrase = _joined(found)
            if measure and not measure.unit and phrase.is_whole.any():  # "RAM 4" is not DDR4
                phrase = phrase.only(phrase.is_whole)
            merit += 0.2 * bool(phrase.is_whole.any())
            yield replace(
                blank, merit=merit, phrase=phrase, value=value, named=named, measure=measure
            )
        elif lacking := self._having_its_like(value, measure, named):
            yield replace(
                blank, merit=merit - 0.6, value=value, named=named, lacking=lacking, measure=measure
            )

    def _meaning(self, value: Tokens) -> Phrase:
        """A part of a brand means nothing by itself, nor does the cup of "6 cups"."""
        glossary, phrase = self._glossary, self._holding(value)
        if phrase.is_whole.all():
            return phrase
        telling = glossary.attribute[phrase.facts] != BRAND
        if len(value) == 1 and value[0].isalpha():
            telling &= phrase.before != AMOUNT
        return phrase.only(phrase.is_whole | telling)

    def _having_its_like(
        self, value: Tokens, measure: Measure | None, named: frozenset[int]
    ) -> frozenset[int]:
        """For 64 GB, the attributes that have 32 GB. For "gen 11", those that have 12th Gen."""
        glossary = self._glossary
        if measure:
            facts = self._comparable(measure, named)
        elif word := _counted_word(value):
            phrase = self._within(self._holding((word,)), named)
            facts = phrase.facts[(phrase.before != WORD) | (phrase.after == AMOUNT)]
        else:
            return frozenset()
        return frozenset(np.flatnonzero(np.bincount(glossary.attribute[facts])).tolist())

    def _limited(self, blank: Reading, rest: Tokens, length: int) -> Iterator[Reading]:
        for name, value in _splits(rest):
            measure, named = (
                sole_measure(value),
                self._meant_by(name, True) if name else frozenset(),
            )
            if not measure or not (named or (measure.unit and not name)):
                continue
            facts = self._comparable(measure, named)
            if len(facts):
                comparable = frozenset(self._glossary.attribute[facts].tolist())
                is_bare = self._glossary.families[facts] == BARE
                limits = np.where(is_bare, measure.amount, measure.size)
                excess = self._glossary.sizes[facts] - limits
                facts = facts[excess <= 0 if blank.limit and blank.limit.is_upper else excess >= 0]
                yield replace(
                    blank,
                    merit=blank.merit + length + 0.5,
                    phrase=Phrase.of_whole(facts),
                    value=value,
                    named=named,
                    lacking=comparable,
                    measure=measure,
                )

    def _comparable(self, measure: Measure, named: frozenset[int]) -> Ints:
        """The facts that are amounts of the same kind."""
        families = self._glossary.families
        facts = np.flatnonzero(
            (families == hashed(measure.family)) | ((families == BARE) & bool(named))
            if measure.unit
            else families != 0
        )
        return facts[np.isin(self._glossary.attribute[facts], list(named))] if named else facts

    def _bare(self, measure: Measure, *, is_named: bool) -> Phrase:
        """Values that leave out their unit: "1 TB" may be 1024 under "hdd"."""
        spellings = measure.bare_spellings()[: None if is_named else 1]
        phrase = _joined([self._holding((each,)) for each in spellings])
        return phrase.only(phrase.is_whole & (self._glossary.families[phrase.facts] == BARE))

    def _within(self, phrase: Phrase, named: frozenset[int]) -> Phrase:
        if not named or not len(phrase.facts):
            return phrase
        return phrase.only(np.isin(self._glossary.attribute[phrase.facts], list(named)))

    def _find_meant(self, name: Tokens, loosely: bool) -> frozenset[int]:
        finder, language = self._glossary.name_finder, self._glossary.language
        others = (tokens(each, language) for each in self._synonyms.get(" ".join(name), ()))
        return frozenset().union(
            *(finder.meant_by(each, loosely=loosely) for each in (name, *others) if each)
        )


def _is_negated(pieces: Sequence[str], start: int, end: int) -> bool:
    before, after = pieces[start - 1] if start else "", "".join(pieces[end : end + 1])
    return pieces[start].isalpha() and (before.casefold() in WITHOUT or after.casefold() == FREE)


def _splits(phrase: Tokens) -> Iterator[tuple[Tokens, Tokens]]:
    """Each way to read it as a name and a value. The name may stand on either side, or both."""
    for before in range(min(_LONGEST_NAME + 1, len(phrase))):
        for after in range(min(_LONGEST_NAME + 1, len(phrase)) - before):
            name = phrase[:before] + phrase[len(phrase) - after :]
            if all(map(str.isalpha, name)):
                yield name, phrase[before : len(phrase) - after]


def _can_stand_alone(value: Tokens) -> bool:
    word = value[0]
    return len(value) > 1 or (len(word) > 1 and not word[0].isdigit() and word not in NO)


def _spellings(value: Tokens) -> Iterator[Tokens]:
    yield value
    if 1 < len(value) < 4 and all(map(str.isalpha, value)):
        yield ("".join(value),)  # touch screen
    if len(value) > 1 and value[0].isalpha() and len(value[0]) > 1 and sole_measure(value[1:]):
        yield (*value[1:], value[0])  # SSD 256 GB, gen 11
    for at, (word, following) in enumerate(pairwise(value)):
        if word.isalpha() and len(word) > _SHORTEST_PART and is_amount(following):
            for cut in range(_SHORTEST_PART, min(len(word), _LONGEST_PART)):  # corei5
                yield (*value[:at], word[:cut], word[cut:], *value[at + 1 :])


def _counted_word(value: Tokens) -> str | None:
    """The word, if the value is just one word and an amount."""
    for word, rest in ((value[0], value[1:]), (value[-1], value[:-1])):
        if word.isalpha() and len(word) > 2 and sole_measure(rest):
            return word
    return None


def _joined(phrases: Sequence[Phrase]) -> Phrase:
    return Phrase(*map(np.concatenate, zip(*phrases, strict=True)))
