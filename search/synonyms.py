"""Words that the operator says mean the same."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from search.languages import language_of
from search.spelling import Speller
from search.words import is_number, words

# Each group's phrases, as they were typed.
Synonyms = Sequence[Sequence[str]]
Phrase = tuple[str, ...]

_MOST_ALTERNATIVES = 20


class Thesaurus:
    def __init__(self, synonyms: Synonyms, language: str) -> None:
        self.synonyms, self.language = synonyms, language
        self._stems = language_of(language).stems
        self._groups: dict[Phrase, list[list[Phrase]]] = defaultdict(list)
        for group in synonyms:
            phrases = [phrase for text in group if (phrase := tuple(words(text, language)))]
            for phrase in phrases:
                self._groups[tuple(self._stems(phrase))].append(phrases)
        self._longest = max(map(len, self._groups), default=0)

    @cached_property
    def speller(self) -> Speller:
        phrases = {phrase for groups in self._groups.values() for each in groups for phrase in each}
        return Speller(sorted({word for each in phrases for word in each if not is_number(word)}))

    def alternatives(self, query: Sequence[str]) -> Iterator[tuple[range, Phrase]]:
        """Other phrases for runs of these words."""
        stems = tuple(self._stems(query)) if self._groups else ()
        for start in range(len(stems)):
            for stop in range(start + 1, min(start + self._longest, len(stems)) + 1):
                groups = self._groups.get(stems[start:stop], ())
                others = dict.fromkeys(phrase for group in groups for phrase in group)
                others.pop(tuple(query[start:stop]), None)
                for phrase in list(others)[:_MOST_ALTERNATIVES]:
                    yield range(start, stop), phrase


_latest: list[Thesaurus] = []


def thesaurus_of(synonyms: Synonyms, language: str) -> Thesaurus:
    """Made once for as long as the same object is passed."""
    for known in _latest:
        if known.synonyms is synonyms and known.language == language:
            return known
    made = Thesaurus(synonyms, language)
    if synonyms:
        _latest[:] = [made]
    return made
