"""Names for groups of products: their top terms, in the phrases and spellings that shops use."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from search.folding import folded
from search.index import ProductText
from search.languages import language_of
from search.units import UNITS
from search.words import is_unspaced, terms

_MOST_PHRASES = 3
_LONGEST_NAME = 36
_LONGEST_WORD = 24
_MOST_WORDS = 3
_MOST_CHARACTERS = 8  # of a phrase in a script without spaces
# A word joins a phrase if it stands beside it in this share of the products that have the phrase.
_USUALLY = 0.6
_FEWEST_HOLDERS = 0.15  # the share of the group that must have a phrase
# A further phrase names this share of the group that the earlier ones do not, or half of it all.
_MORE_NAMED = 0.2
_OWN_TERM = 0.35  # and the group has this share of the products with its word
# Their small words cannot be mistaken for goods in a store of another language.
_OTHER_SCRIPTS = "ar", "ckb", "fa", "ru", "uk"
_ALSO_GOODS = {"back", "bill", "can", "fire", "front", "mill", "system", "thick", "thin", "top"}
_DESCRIPTION_CHARACTERS = 300
_PIECE = re.compile(r"[^\s,;:/|()\[\]<>+\"،、，。]+|\S")


class _Word(NamedTuple):
    written: str
    term: int  # 0 for a small word, which may stand only inside a phrase


_Run = tuple[_Word, ...]  # words with no punctuation, number or code between them


class TopTerm(NamedTuple):
    term: int
    own_share: float  # of all the products that have it, those in this group


class Phrase(NamedTuple):
    text: str
    terms: frozenset[int]
    is_telling: bool  # whether it says more of the group than the phrases before it


class Phrasebook:
    def __init__(self, language: str) -> None:
        self._language = language
        self._small = (ENGLISH_STOP_WORDS - _ALSO_GOODS).union(
            {"&"}, *(language_of(code).stop_words for code in (language, *_OTHER_SCRIPTS))
        )
        self._words = cache(self._words_of)
        self._runs = cache(self._runs_of)

    def phrases(self, top_terms: Sequence[TopTerm], texts: Sequence[ProductText]) -> list[Phrase]:
        """What these products call their top terms, in that order, with no word twice."""
        names = [(each.title, each.category, each.other_names) for each in texts]
        prose = ((each.description[:_DESCRIPTION_CHARACTERS],) for each in texts)
        return list(self._phrases(top_terms, names)) or list(self._phrases(top_terms, prose))

    def _phrases(self, top_terms: Sequence[TopTerm], texts: Iterable[Sequence[str]]) -> Iterator[Phrase]:
        places, products = defaultdict(list), 0
        for products, own in enumerate(texts, 1):
            for run in (run for text in own for run in self._runs(text)):
                for at, word in enumerate(run):
                    places[word.term].append(_Place(products, run, at, at + 1))
        used: set[int] = set()
        named: set[int] = set()
        for term, own_share in top_terms:
            if term in used or len(_holders(places[term])) < max(2, _FEWEST_HOLDERS * products):
                continue
            grown = _grown(places[term])
            words, holders = _usual_spelling(grown), _holders(grown)
            own_terms = frozenset(word.term for word in words) - {0}
            if used & own_terms:
                continue
            text = _joined(words)
            is_broad = len(holders - named) >= _MORE_NAMED * products or 2 * len(holders) > products
            is_telling = not used or (is_broad and own_share >= _OWN_TERM and not _is_initials(text))
            used |= own_terms
            named |= holders if is_telling else set()
            yield Phrase(text, own_terms, is_telling)

    def _runs_of(self, text: str) -> list[_Run]:
        runs: list[list[_Word]] = [[]]
        for piece in _PIECE.findall(text):
            for word in self._words(piece):
                if word:
                    runs[-1].append(word)
                elif runs[-1]:
                    runs.append([])
        return [tuple(run) for run in runs]

    def _words_of(self, piece: str) -> list[_Word | None]:
        """None stands for whatever is not fit for a name."""
        if any(map(is_unspaced, piece)):
            return [self._word(each) if is_unspaced(each) else None for each in piece]
        bare = piece.strip(".!?*'’“”«»-–—™®©")
        parts = bare.split("-")
        if len(parts) > 1 and all(words := list(map(self._word, parts))):
            # As in "T-shirt": shown whole, and known by its longest part.
            return [_Word(bare, max(filter(None, words), key=lambda it: len(it.written)).term)]
        return [self._word(bare), *([None] if not piece.endswith(bare) else [])]

    def _word(self, written: str) -> _Word | None:
        plain = folded(written).replace("'", "")
        if plain in self._small:
            return _Word(written, 0)
        is_letters = all(unicodedata.category(each)[0] in "LM" for each in plain)
        if not is_letters or not 0 < len(plain) <= _LONGEST_WORD or " " in folded(written):
            return None
        if plain in UNITS or (len(plain) == 1 and not is_unspaced(plain)):
            return _Word(written, 0)
        return _Word(written, int(terms([plain], self._language)[0]))


def distinct_names(groups: Sequence[Sequence[Phrase]]) -> list[list[str]]:
    """Each group's name, as a few phrases. Empty if it has none that an earlier group lacks."""
    taken: set[frozenset[int]] = set()
    names = []
    for phrases in groups:
        name, rest = list(phrases[:1]), []
        for phrase in phrases[1:]:
            length = sum(len(each.text) + 2 for each in name) + len(phrase.text)
            fits = len(name) < _MOST_PHRASES and length <= _LONGEST_NAME
            (name if fits and phrase.is_telling else rest).append(phrase)
        choices = [name, *([*name[: _MOST_PHRASES - 1], each] for each in rest)]
        name = next((each for each in choices if _all_terms(each) not in taken), [])
        taken.add(_all_terms(name))
        names.append([each.text for each in name])
    return names


class _Place(NamedTuple):
    product: int
    run: _Run
    start: int
    end: int

    @property
    def words(self) -> _Run:
        return self.run[self.start : self.end]

    def widened(self) -> Iterator["_Place"]:
        """By a word on either side, which may lie beyond a small word."""
        for at in range(self.end, min(self.end + 2, len(self.run))):
            if self.run[at].term:
                yield self._replace(end=at + 1)
                break
        for at in range(self.start - 1, max(self.start - 3, -1), -1):
            if self.run[at].term:
                yield self._replace(start=at)
                break


def _grown(places: list[_Place]) -> list[_Place]:
    """From "polish" to "nail polish", for as long as most of the products go along."""
    first = places[0].words[0].written
    longest = _MOST_CHARACTERS if is_unspaced(first) else _MOST_WORDS
    needed = max(2, _USUALLY * len(_holders(places)))
    while True:
        wider = defaultdict(list)
        for place in places:
            for each in place.widened():
                wider[tuple(word.term for word in each.words)].append(each)
        fitting = [
            found
            for key, found in wider.items()
            if len(key) <= longest and len(set(key)) == len(key)
        ]
        best = max(fitting, key=lambda found: len(_holders(found)), default=[])
        if len(_holders(best)) < needed:
            return places
        places = best


def _usual_spelling(places: Sequence[_Place]) -> _Run:
    """The commonest, but not in capitals only if any shop writes it otherwise."""
    counts = Counter(place.words for place in places)
    return max(counts, key=lambda words: (not _is_shouted(words), counts[words]))


def _is_shouted(words: _Run) -> bool:
    return any(word.written.isupper() and len(word.written) > 4 for word in words)


def _is_initials(text: str) -> bool:
    return text.isupper() and len(text) <= 5


def _joined(words: _Run) -> str:
    return ("" if is_unspaced(words[0].written) else " ").join(word.written for word in words)


def _holders(places: Iterable[_Place]) -> set[int]:
    return {place.product for place in places}


def _all_terms(phrases: Iterable[Phrase]) -> frozenset[int]:
    return frozenset().union(*(each.terms for each in phrases))
