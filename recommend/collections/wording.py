"""The words of a text that are fit for a name: as they were written, each with its index term."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from search.folding import folded
from search.languages import language_of
from search.units import UNITS
from search.words import is_unspaced, terms

_LONGEST_WORD = 30
# Their small words cannot be mistaken for goods in a store of another language.
_OTHER_SCRIPTS = "ar", "ckb", "fa", "ru", "uk"
_ALSO_GOODS = {"back", "bill", "can", "fire", "front", "mill", "system", "thick", "thin", "top"}
_PIECE = re.compile(r"[^\s,;:/|()\[\]<>+\"،、，。]+|\S")


class Word(NamedTuple):
    written: str
    term: int  # 0 for a small word, which may stand only inside a phrase
    follows_number: bool = False


Run = tuple[Word, ...]  # words with no punctuation, number or code between them


class Wording:
    def __init__(self, language: str) -> None:
        self._language = language
        self._small = (ENGLISH_STOP_WORDS - _ALSO_GOODS).union(
            {"&"}, UNITS, *(language_of(code).stop_words for code in (language, *_OTHER_SCRIPTS))
        )
        self._words = cache(self._words_of)
        self.runs = cache(self._runs_of)

    def _runs_of(self, text: str) -> list[Run]:
        runs: list[list[Word]] = [[]]
        before = ""
        for piece in _PIECE.findall(text):
            for word in self._words(piece):
                if word:
                    runs[-1].append(Word(*word[:2], True) if before[:1].isdigit() else word)
                elif runs[-1]:
                    runs.append([])
            before = piece
        return [tuple(run) for run in runs]

    def _words_of(self, piece: str) -> list[Word | None]:
        """None stands for whatever is not fit for a name."""
        if not piece.isascii() and any(map(is_unspaced, piece)):
            return [self._word(each) if is_unspaced(each) else None for each in piece]
        bare = piece.strip(".!?*'’“”«»-–—™®©")
        parts = [self._word(part) for part in bare.split("-")]
        found = None
        if all(parts):  # "T-shirt" is shown whole, and known by its longest part
            found = Word(bare, max(filter(None, parts), key=lambda it: len(it.written)).term)
        return [found] if piece.endswith(bare) else [found, None]

    def _word(self, written: str) -> Word | None:
        plain = folded(written).replace("'", "")
        if plain in self._small:
            return Word(written, 0)
        is_letters = all(unicodedata.category(each)[0] in "LM" for each in plain)
        if not is_letters or not 0 < len(plain) <= _LONGEST_WORD:
            return None
        if len(plain) == 1 and not is_unspaced(plain):
            return Word(written, 0)
        return Word(written, int(terms([plain], self._language)[0]))


def text_of(words: Run) -> str:
    gap = "" if words and is_unspaced(words[0].written) else " "
    return gap.join(word.written for word in words)


def terms_of(words: Run) -> frozenset[int]:
    return frozenset(word.term for word in words if word.term)
