"""A query as it was typed: its words, and the runs of them that may be one word or one code."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from search.codes import as_code, sku_keys
from search.folding import folded
from search.languages import language_of
from search.words import RAW_WORD, is_number, meanings, tidied

MAX_QUERY_CHARACTERS = 300
_MOST_RAW_WORDS = 32
_MOST_PARTS_OF_A_CODE = 12
_SHORTEST_SPACED_CODE = 5
_TYPED_WORD = re.compile(r"\d+(?:[.,/]\d+)*|[^\s\d!-&(-@\[-`{-~،؟]+")


class Typed:
    def __init__(self, query: str, language: str) -> None:
        rules = language_of(language)
        self.text = query[:MAX_QUERY_CHARACTERS].strip()
        self._tidy = tidied(self.text, rules)
        self._raw = list(RAW_WORD.finditer(self._tidy))[:_MOST_RAW_WORDS]
        meant = list(meanings([raw[0] for raw in self._raw], rules))
        for at, word in enumerate(meant):
            follows_nothing = at == 0 or not meant[at - 1]
            if word == rules.doubtful_article and follows_nothing and not self._is_glued(at):
                meant[at] = ""
        self.words = list(filter(None, meant))
        self._raw_of = [raw[0] for raw, word in zip(self._raw, meant, strict=True) if word]
        # By raw word, how many words come before it.
        self._before = [0, *accumulate(map(bool, meant))]
        self._is_noun_first = rules.is_noun_first
        self._prepositions = [
            self._before[at]
            for at, raw in enumerate(self._raw)
            if not meant[at] and raw[0] in rules.prepositions
        ]

    def noun(self, candidates: Sequence[int]) -> int | None:
        """Which of these words says what is sought: "blinds" in "white blinds for doors"."""
        end = next((at for at in self._prepositions if candidates and at > candidates[0]), None)
        head = [at for at in candidates if end is None or at < end]
        return head[0 if self._is_noun_first else -1] if head else None

    def original(self, position: int) -> str:
        """One word with its own capitals and accents."""
        raw = self._raw_of[position]
        typed: list[str] = _TYPED_WORD.findall(self.text)
        return next((each for each in typed if folded(each).replace("'", "") == raw), raw)

    def joined(self) -> Iterator[tuple[range, str]]:
        """Each two neighbours as one word, even if one is a stop word: "plug in"."""
        for at, (left, right) in enumerate(pairwise(self._raw)):
            span = self._span(at, at + 2)
            if span and not is_number(left[0]) and not is_number(right[0]):
                yield span, left[0] + right[0]

    def codes(self) -> Iterator[tuple[range, str, bool]]:
        """The runs that may be a code, and whether each was typed without a space."""
        glued = [left.end() == right.start() for left, right in pairwise(self._raw)]
        cuts = [at for at, is_glued in enumerate([False, *glued, False]) if not is_glued]
        for number, start in enumerate(cuts if self._raw else ()):
            for stop in cuts[number + 1 : number + 1 + _MOST_PARTS_OF_A_CODE]:
                text = self._tidy[self._raw[start].start() : self._raw[stop - 1].end()]
                code, span, is_solid = as_code(text), self._span(start, stop), " " not in text
                is_all = len(span) == len(self.words)
                if code and span and (is_solid or is_all or len(code) >= _SHORTEST_SPACED_CODE):
                    yield span, code, is_solid

    def sku(self) -> list[str]:
        """The key of the whole query, if it may be a SKU."""
        return sku_keys(folded(self.text))[-1:]

    def _is_glued(self, at: int) -> bool:
        return self._tidy[self._raw[at].end() :][:1].strip() != ""

    def _span(self, raw_start: int, raw_stop: int) -> range:
        return range(self._before[raw_start], self._before[raw_stop])
