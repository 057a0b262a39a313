"""Model codes: which parts of a text are one, and how two of them are related."""

import re
from functools import lru_cache
from itertools import accumulate

from rapidfuzz.distance import Indel

from catalog.matching.comparing.quantities import QUANTITIES
from catalog.matching.comparing.vocabulary import WORD, fold, squash

CHUNK = re.compile(r"[^\W_]+(?:(?:[-/#_]|(?<=\d)[.,](?=\d))[^\W_]+)*\+?")
# Standards and components, which many products name.
_STANDARD = re.compile(
    r"(?:720|1080|1440|2160)[pi]|(?:(?:19|20)\d\d){1,2}|80211[a-z]*|(?:usb|sata|hdmi|wifi|spf)\d+"
    r"|(?:lp|g)?ddr\d+[a-z]?|pc\d{4,6}|cat\d[ae]?|rj\d\de?|rs232|ipx?\d\d?|10100(?:1000)?[a-z]*"
    r"|\d+base[a-z]+|(?:core)?(?:i[3579]|ryzen\d?)(?:\d{3,5}[a-z]{0,2}\d?)?|[rg]tx\d{3,4}(?:ti)?"
    r"|(?:\d+[mgt]b)+|\d+in\d|mpeg\d|h26\d|ieee\d+[a-z]?|win(?:dows)?\d+"
    r"|class\d\d?|lga\d+|dect60|(?:atx|eps)12v|1394[ab]|fw[48]00|dvdr[ao]m|ledlcd|pcmcia|3dready"
)
_CAPITALS = re.compile(r"(?<!\S)[A-Z]+(?:[-/][A-Z]+)*(?!\S)")
_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]{4}")
_ODD_START = re.compile("^(?!s|.h)[b-df-hj-np-tv-xz]{3}")  # unlike "string" and "three"
_DIGIT = re.compile(r"\d")
_LONGEST = 30


@lru_cache(maxsize=65_536)
def spelled(chunk: str) -> str:
    """Without punctuation, save for a plus, which tells "S21+" from "S21"."""
    return squash(chunk.replace("+", "plus"))


@lru_cache(maxsize=65_536)
def code_in(chunk: str) -> str:
    """The code that a folded chunk of a title spells, or nothing."""
    code = spelled(chunk)
    if code.isalpha() or not 3 <= len(code) <= _LONGEST or not code.isascii():
        return ""
    if _STANDARD.fullmatch(code) or (code.isdigit() and len(code) < 5):
        return ""
    return "" if QUANTITIES.fullmatch(chunk) else code


def lettered_codes(text: str) -> set[str]:
    """Codes without a digit, such as "LCS-TWA": capitals that cannot be spoken."""
    found = (squash(chunk.lower()) for chunk in _CAPITALS.findall(text))
    return {code for code in found if len(code) >= 6 and _is_lettered(code, _CONSONANTS)}


def _is_lettered(code: str, unspeakable: re.Pattern[str]) -> bool:
    return (
        len(code) <= _LONGEST and bool(unspeakable.search(code)) and not _STANDARD.fullmatch(code)
    )


def stated_code(model: str) -> str:
    """The code in a model column, which may be spaced ("SH 350") or a short number ("5160")."""
    folded = fold(model)
    code = spelled(folded)
    if code.isalpha():
        if len(code) >= 5 and _CAPITALS.fullmatch(model) and _is_lettered(code, _ODD_START):
            return code  # which would not stand out enough in a title
        return code if code in lettered_codes(model.upper()) and not model.istitle() else ""
    if not 3 <= len(code) <= _LONGEST or _STANDARD.fullmatch(code):
        return ""
    words = WORD.findall(folded)
    if " " in folded.strip() and any(map(_is_word, words)):  # "Latitude 5420" names a family
        return ""
    is_quantity = QUANTITIES.fullmatch(folded.replace(" ", "")) and not re.match(r"\d{4}", code)
    return "" if is_quantity else code


@lru_cache(maxsize=65_536)
def is_specific(code: str) -> bool:
    """Whether it names one product. "T480", "XPS13" and "iPhone15Pro" name families."""
    if code.isdigit():
        return len(code) >= 5
    if len(code) < 5 or re.fullmatch(r"[a-z]\d{3,4}|[a-z]\d{3}[a-z]|[a-z]{1,3}\d\d?", code):
        return False
    name = re.fullmatch(r"([a-z]+)\d{1,2}[a-z]*", code)
    return not (name and len(re.findall("[aeiou]", name[1])) >= 2 and _is_word(name[1]))


def names_a_series(code: str) -> bool:
    """A letter and a number, or a word and a number: "T480", "iPhone13"."""
    return bool(re.fullmatch(r"[a-z]\d{1,3}[a-z]?|[a-z]{4,}\d{1,2}[a-z]*", code))


def model_code(model: str) -> str | None:
    """The code, if it names one product."""
    code = stated_code(model)
    return code if code and is_specific(code) else None


def _is_word(text: str) -> bool:
    return (
        len(text) >= 4
        and text.isalpha()
        and bool(re.search("[aeiouy]|[^a-z]", text))
        and not _CONSONANTS.search(text)
    )


class Spelling:
    """A text in which a code is found however it is spaced and punctuated."""

    def __init__(self, folded: str) -> None:
        self._chunks = [spelled(chunk) for chunk in CHUNK.findall(folded)]
        self.letters = "".join(self._chunks)

    def word_after(self, code: str) -> str | None:
        """What follows the code: "" at the end, and None unless the whole code is here."""
        start = self.letters.find(code)
        if start < 0:
            return None
        starts = dict(
            zip(accumulate(map(len, self._chunks), initial=0), [*self._chunks, ""], strict=True)
        )
        while start >= 0:
            if start in starts and start + len(code) in starts:
                return starts[start + len(code)]
            start = self.letters.find(code, start + 1)
        return None

    def has(self, code: str) -> bool:
        return self.word_after(code) is not None


def extension(short: str, long: str) -> tuple[str, str] | None:
    """What the longer code has before and after the shorter. 1200 is no extension of 120."""
    before, found, after = long.partition(short)
    if not found or len(short) < 4:
        return None
    lengthens_number = (before[-1:] + short[0]).isdigit() and before
    if lengthens_number or (len(after) == 1 and (short[-1] + after).isdigit()):
        return None
    return before, after


def are_siblings(one: str, other: str) -> bool:
    """Whether two different codes are of one series, as "KX1200" and "KX1300" are."""
    if _DIGIT.sub("0", one) == _DIGIT.sub("0", other):  # numbered by one scheme
        return True
    return is_specific(one) == is_specific(other) and Indel.normalized_similarity(one, other) >= 0.6


def abbreviates(letters: str, word: str) -> bool:
    remaining = iter(word)
    return letters[:1] == word[:1] and all(letter in remaining for letter in letters)
