"""What differs from one store's language to another's: stems, stop words and word order."""

import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import Stemmer
from babel.core import UnknownLocaleError, get_global
from babel.numbers import get_decimal_symbol

from search.folding import folded

# For each language: articles and "of"; conjunctions; and the prepositions, after which a title no
# longer says what the thing is. Left out are those that name goods once folded, as "thé" does.
_SMALL_WORDS = {
    "en": ("an of the", "and or", "by for in on to with"),
    "ar": ("", "و أو", "في من مع على إلى عن"),
    "ckb": ("", "و یان", "لە بۆ بە لەگەڵ"),
    "da": ("en et af", "og eller", "med til for på"),
    "de": ("der die das den dem des ein eine", "und oder", "für mit aus von in im zum zur"),
    "es": ("el la los las un una de del", "y o", "para con en por al"),
    "fa": ("", "و یا", "از با برای به"),
    "fr": ("le la les un une de du des", "et ou", "pour avec en à au sur"),
    "it": ("il lo la gli le un una di del della", "e o", "per con in da"),
    "ku": ("", "û an", "ji bi bo li di"),
    "nl": ("de het een van", "en of", "voor met in op"),
    "no": ("en et av", "og eller", "med til for på"),
    "pl": ("", "i lub oraz", "do dla z ze na"),
    "pt": ("o a os as um uma de do da dos das", "e ou", "para com em no na"),
    "ru": ("", "и или", "для с со в на из по от"),
    "sv": ("en ett av", "och eller", "med till för på"),
    "tr": ("bir", "ve veya", "ile için"),
    "uk": ("", "і й та або", "для з із в у на від"),
}
_NOUN_FIRST = frozenset({"ar", "ca", "ckb", "es", "fa", "fr", "he", "id", "it", "ku", "pt", "ro"})
_ALIASES = {"nb": "no", "nn": "no", "kmr": "ku"}
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

# Plurals that Snowball misses, or knows only by their accents.
_PLURALS = {
    "en": (
        (r"(?<=kni)ves$", "fe"),
        (r"(shel|hal|scar|lea|loa|cal|wol)ves$", r"\1f"),
        (r"^(wo)?mens?$", r"\1man"),
        (r"^mice$", "mouse"),
        (r"^feet$", "foot"),
        (r"^teeth$", "tooth"),
        (r"^childrens?$", "child"),
        (r"^([b-df-hj-np-tv-z]{2})s$", r"\1"),  # TVs
    ),
    "pt": ((r"[oa]es$", "ao"), (r"(?<=..[aeo])is$", "l"), (r"ns$", "m")),
    "es": ((r"(?<=[aeiou])ces$", "z"),),
    "tr": ((r"(?<=..)l[ae]ri?$", ""),),
    "ar": (
        (r"(?<=...)(?:ات|ا|ه)$", ""),
        (r"^(حمر|خضر|زرق|صفر|بيض|سود|سمر|شقر)اء$", r"ا\1"),  # the feminine of a colour
    ),
}
# Where nouns are freely joined into one word, with what a plural may add to the last.
_COMPOUNDING = {
    "da": "e er",
    "de": "e en er n s",
    "fi": "t",
    "nl": "en s",
    "no": "e er",
    "sv": "ar er or",
}
_ENGLISH_ENDING = re.compile(
    "(?:(ing)|(ed)|([eo]r)|(ion)|(al)|(ive)|(ness)|(ful)|(able)|(ic)|(ment)|(ant|ent))s?$"
)
_LONGEST_PLURAL = 9
_SHORTEST_STEM = 3  # of a long word: Snowball leaves "ca" of Turkish "çanta"
# In every store: Arabic's article, and Sorani's.
_ARTICLE = re.compile("^(?:و?ال|لل|بال(?!ون))(?:ال(?=...))?(?=..)|(?<=...)هك(?:ه|ان)$")


class _Stemmer:
    def __init__(self, code: str) -> None:
        self._snowball = None
        with suppress(KeyError):
            self._snowball = Stemmer.Stemmer(code, 0)
        # Without an article, Snowball takes the first letter of many nouns for a preposition.
        self._guard = "ال" if code == "ar" else ""
        self._lock = threading.Lock()  # Snowball holds state
        self._plurals = [(re.compile(pattern), to) for pattern, to in _PLURALS.get(code, ())]
        self._any_plural = re.compile("|".join(each.pattern for each, _ in self._plurals) or "$^")

    def stem(self, word: str) -> str:
        if self._any_plural.search(word, len(word) - _LONGEST_PLURAL):
            for pattern, singular in self._plurals:
                word = pattern.sub(singular, word)
        if not self._snowball:
            return word
        with self._lock:
            stem = str(self._snowball.stemWord(self._guard + word)).removeprefix(self._guard)
        return word if len(stem) < _SHORTEST_STEM < len(word) - 1 else stem


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.is_noun_first = code in _NOUN_FIRST
        self.has_decimal_comma = _has_decimal_comma(code)
        # Where the store has another script, Latin letters are mostly English.
        script = get_global("likely_subtags").get(code, "Latn")
        latin = code if "Latn" in script or code == "sr" else "en"
        self._own, self._latin = _Stemmer(code), _Stemmer(latin)
        small = [_SMALL_WORDS.get(each, ("", "", "")) for each in {code, latin}]
        articles, self.conjunctions, self.prepositions = (
            frozenset(folded(" ".join(each)).split()) for each in zip(*small, strict=True)
        )
        self.stop_words = articles | self.conjunctions | self.prepositions
        # An article, but also "vitamin A" and "USB-A".
        self.doubtful_article = "a" if latin == "en" else None
        self.elides = code in ("ca", "fr", "it")  # l'eau
        self.joins_nouns = code in _COMPOUNDING
        self.plural_endings = _COMPOUNDING.get(code, "s es").split()
        self._has_english = latin == "en"
        numbers = _NUMBER_WORDS if self._has_english else ()
        self.numbers = {word: str(number) for number, word in enumerate(numbers, 1)}

    def stems(self, words: Sequence[str]) -> list[str]:
        return [word if word[-1:].isdigit() else self._stem(word) for word in words]

    def form(self, word: str) -> int:
        """Under 32. It tells "lighting" from "light" and "lights", which have one stem."""
        if not self._has_english or len(word) < 4 or not word.isalpha():
            return 0
        ending = _ENGLISH_ENDING.search(word, len(word) - 5)
        return (ending and ending.lastindex) or 0

    def _stem(self, word: str) -> str:
        if word.isascii():
            return self._latin.stem(word)
        return self._own.stem(_ARTICLE.sub("", word))


@lru_cache(64)
def language_of(tag: str) -> Language:
    """For a tag such as "pt-br"."""
    code = re.split("[-_]", tag.lower())[0]
    return Language(_ALIASES.get(code, code))


def _has_decimal_comma(code: str) -> bool:
    try:
        return get_decimal_symbol(code) == ","
    except (UnknownLocaleError, ValueError):
        return False
