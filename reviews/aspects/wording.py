"""Cuts a text into sentences, and those into the words that the lexicon is written in."""

import re
import unicodedata
from collections.abc import Container, Iterator

NUMBER, MONEY, NOT = "0", "$", "not"

# A full stop inside a number, as in 4.99, ends nothing.
_SENTENCE = re.compile(r"(?:[^.!?؟\n]+|(?<=\d)\.(?=\d))+[.!?؟]*")
# Arabic writes "and" as the first letter of the next word.
TOKEN = re.compile(
    r"\bو(?=ال)|\d+(?:[.,]\d+)*|[^\W\d_][\w\u064b-\u0652]*(?: ?['’`] ?[tT]\b)?|[,،;؛:()$€£¥₹%٪]"
)
_CONTRACTED_NOT = re.compile(r"['’`] ?t$")
_PLAIN = str.maketrans("أإآةى،؛٪€£¥₹", "اااهي,;%$$$$", "ـ" + "".join(map(chr, range(0x64B, 0x653))))
_ARABIC_PREFIXES = ("و", "ال", "بال", "لل", "وب", "ب", "ف")


def sentences(text: str) -> Iterator[str]:
    return (match.group().strip() for match in _SENTENCE.finditer(text))


def plain(token: str) -> str:
    if token[0].isdigit():
        return NUMBER
    word = unicodedata.normalize("NFKC", token).lower().translate(_PLAIN)
    return NOT if _CONTRACTED_NOT.search(word) else word


def without_prefix(word: str, known: Container[str]) -> str:
    """Arabic joins "the", "and" and "with" to a word. They go if what remains is a known word."""
    if word not in known:
        for prefix in _ARABIC_PREFIXES:
            rest = word.removeprefix(prefix)
            if len(rest) > 2 and rest in known:
                return rest
    return word
