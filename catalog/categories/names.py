"""Reading a shop's category path, and telling when two names are the same."""

import html
import re
import unicodedata
from functools import lru_cache

from catalog.categories import vocabulary

SEPARATOR = " > "
MAX_DEPTH = 10
MAX_NAME_LENGTH = 100

_ARROW = re.compile(r"[>»›→|\\]|::")
# Not the slash of 1/2, AC/DC or "w/ hood".
_SLASH = re.compile(r"(?<!\bw)(?<!\d)(?<!^\w)(?<!\W\w)/(?!\w\w?\b)|(?<=\w{3})/(?!\d)")
_AND = re.compile(r"[&,/]|\band\b|\s\+\s")
_ACCENTS = re.compile("[\u0300-\u036f]|['’]s?\\b")
_GAP = re.compile(r"[\s_()\"“”:;!?*]+|(?<!\d)[-–.]|[-–.](?!\d)")
_NO_PLURALS = frozenset({"glasses", "news", "shorts", "tights"})
_ACRONYMS = frozenset(vocabulary.ACRONYMS.split())
_SMALL_WORDS = frozenset({"and", "for", "of", "the", "with", "to", "in"})


def _singular(word: str) -> str:
    """A form that a word shares with its plural, though it may be no word itself."""
    if word in _NO_PLURALS:
        return word
    word = word.removesuffix("s") if len(word) > 2 and not word.endswith("ss") else word
    if word.endswith("ie"):
        return f"{word[:-2]}y"
    return word[:-1] if word.endswith(("xe", "che", "she", "sse")) else word


@lru_cache(maxsize=32_768)
def phrases(name: str) -> tuple[tuple[str, ...], ...]:
    """The plain words of each thing named: "Hats & Sun Caps" gives (hat), (sun, cap)."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold()))
    found = (tuple(map(_singular, _GAP.sub(" ", each).split())) for each in _AND.split(plain))
    return tuple(filter(None, found))


def spelling_key(name: str) -> str:
    """Equal for names that differ only in letter case, plurals, punctuation or order."""
    return "&".join(sorted("".join(words) for words in phrases(name)))


_SYNONYMS = {
    spelling_key(name): spelling_key(line.partition(", ")[0])
    for line in vocabulary.SYNONYMS
    for name in line.split(", ")
}


@lru_cache(maxsize=32_768)
def name_key(name: str) -> str:
    """Equal for names that mean the same."""
    key = spelling_key(name)
    return _SYNONYMS.get(key, key)


def name_keys(names: str) -> frozenset[str]:
    return frozenset(map(name_key, names.split(", ")))


_ROOTS = name_keys(vocabulary.ROOTS)
_NO_CATEGORY = name_keys(vocabulary.NO_CATEGORY) | {""}
_USUAL_SPELLINGS = {
    spelling_key(name): name
    for each in vocabulary.DEPARTMENTS
    for name in (each.name, *each.kinds.split(", "))
}


def path_names(path: str) -> list[str]:
    """The names in a path, less those that say nothing."""
    parts = _ARROW.split(html.unescape(path))
    if len(parts) == 1:
        parts = _SLASH.split(parts[0])
    names: list[str] = []
    for part in parts:
        name = " ".join(part.split()).strip("/ ")[:MAX_NAME_LENGTH]
        key = name_key(name)
        if key in _NO_CATEGORY:
            continue
        if not names:
            # A bare number is an id in someone else's taxonomy.
            says_nothing = key in _ROOTS or name.isdecimal() or (key == "all" and len(parts) > 1)
        else:
            last = names[-1]
            says_nothing = key in (name_key(last), name_key(f"All {last}"), "all", "viewall")
        if not says_nothing:
            names.append(name)
    return names[:MAX_DEPTH]


def tidy_name(name: str) -> str:
    """As a new category is shown: "laptop" gives "Laptops", and "USB HUBS" gives "USB Hubs"."""
    if usual := _USUAL_SPELLINGS.get(spelling_key(name)):
        return usual
    if not (name.islower() or name.isupper()):
        return name
    name = name.lower().replace("_", " ")
    if not name.isascii():  # few languages give each word a capital
        return name.capitalize()
    return re.sub(r"[\w']+", _capitalized, name)


def _capitalized(found: re.Match[str]) -> str:
    word = found[0]
    if word.upper() in _ACRONYMS:
        return word.upper()
    if word.endswith("s") and word[:-1].upper() in _ACRONYMS:
        return f"{word[:-1].upper()}s"
    return word if word in _SMALL_WORDS and found.start() else word.capitalize()
