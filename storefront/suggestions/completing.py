"""Ways to finish a query. They come from the catalog, never from what others have typed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from catalog.models import Listing, Product
from core.bulk import among
from search.codes import as_code
from search.folding import folded
from search.index import Index
from search.languages import language_of
from search.marks import stem_marks
from search.query import find
from search.vocabulary import live_synonyms
from search.words import is_unspaced, raw_words, terms, tidied, words
from storefront.suggestions.leads import Context, Lead, continuing_code, meant_starts

MOST_COMPLETIONS = 5
_LEADS = 8  # some turn out to have no good spelling
_MOST_WORDS = 10
_SHORTEST = 3
_BREAKS = tuple(",.;:|/)]-–—،؛")
# Anything but spaces, digits, punctuation and symbols: `\w` would leave out vowel signs.
_LETTER = r"[^\x00-@\[-`{-\xbf×\d\s،؛؟\u2000-\u200b\u2010-\u2bff\u3000-\u303f\uff00-\uff20]"
_WORD = rf"{_LETTER}+(?:['’]{_LETTER}+)*"
_WRITTEN_WORD = re.compile(rf"({_WORD})(?=([\dA-Za-z]*))")  # and the rest of a model code
_CODE_START = re.compile(r"([A-Za-z]{1,4})[-_./]?([0-9]{2,8})(?:[A-Za-z-][A-Za-z0-9-]{0,20})?")
_WRITTEN_CODE = re.compile(r"[A-Za-z0-9]+(?:[-_./][A-Za-z0-9]+)*")


class Completed(NamedTuple):
    likeliest: str  # of the word being typed; the query itself if that is finished
    texts: list[str]
    # Of some of the products that they find.
    brands: list[str]


def complete(index: Index, query: str) -> Completed:
    language = index.settings.language
    before, start = _split(query, language)
    if len(words(before, language)) > _MOST_WORDS:
        return Completed(query, [], [])
    if codes := _codes(index, query):
        return Completed(codes[0], codes, [])
    before = _respelled(index, before)
    context = Context(index, index.terms(words(before, language)))
    finishing = context.finishing(start, _LEADS) if start else []
    if start and not finishing and not index.sizes(index.terms([start]))[0]:
        for meant in meant_starts(index, start):
            if finishing := context.finishing(meant, _LEADS):
                start = meant
                break
    if finishing and (term := finishing[0].term) is not None:
        following = context.then(term).following(_LEADS)
    else:
        following = context.following(3 * _LEADS) if before.endswith(" ") and not start else []

    examples = _Examples([*finishing, *following], language)
    spelled = [examples.spelling(lead, start) for lead in finishing]
    finished = [before + word for word in spelled if word]
    if not start:  # the query may end in a word that search ignores, as "case for" does
        typed, link = _apart_from_link(before, language)
    else:
        typed, link = before + spelled[0] if spelled and spelled[0] else "", ""
    phrases = [examples.phrase(lead, link) for lead in following] if typed else []
    longer = [f"{typed} {phrase}" for phrase in phrases if phrase]
    # Once the likeliest word has been typed in full, what follows it is of more use than the rest.
    is_whole = typed.casefold() == query.casefold()
    texts = [*longer[:3], *finished[1:], *longer[3:]] if is_whole else [*finished, *longer]
    return Completed(finished[0] if finished else query, texts[:MOST_COMPLETIONS], examples.brands)


def _codes(index: Index, query: str) -> list[str]:
    """For a query that ends in the start of a model code, as the products that have it write it."""
    before, space, last = query.rpartition(" ")
    typed, start = _CODE_START.fullmatch(last), as_code(last.lower())
    if not (typed and start):
        return []
    earlier = index.terms(words(before, index.settings.language))
    matches = index.common(earlier)[0] if len(earlier) else None
    if not (ids := continuing_code(index, typed[1].lower(), typed[2], matches)):
        return []
    rows = Listing.objects.public().filter(product__in=among(set(ids)))
    written = {
        code: each
        for row in rows.order_by("-id").values_list("title", "model")
        for each in _WRITTEN_CODE.findall(" ".join(row))
        if (code := as_code(each.lower())).startswith(start)
    }
    return [before + space + written[code] for code in sorted(written)[:MOST_COMPLETIONS]]


def _split(query: str, language: str) -> tuple[str, str]:
    """The finished text, and the folded start of the word that is being typed, if one is."""
    *_, last = None, *_WRITTEN_WORD.finditer(query)
    if last and last.end() == len(query.rstrip("'’")):
        raw = raw_words(tidied(last[1], language_of(language)))
        if len(raw) == 1 and not is_unspaced(raw[0]):
            return query[: last.start()], raw[0]
    return query, ""


def _apart_from_link(text: str, language: str) -> tuple[str, str]:
    """The text, and the small words at its end that link it to whatever comes next."""
    parts = text.split()
    cut = len(parts)
    while cut and (parts[cut - 1] == "&" or _is_small(parts[cut - 1], language)):
        cut -= 1
    return " ".join(parts[:cut]), " ".join(parts[cut:]).lower()


def _is_small(word: str, language: str) -> bool:
    return folded(word) in language_of(language).stop_words


def _respelled(index: Index, text: str) -> str:
    if index.sizes(index.terms(words(text, index.settings.language))).all():
        return text
    corrections = find(index, text, synonyms=live_synonyms.get()).corrections
    return _WRITTEN_WORD.sub(lambda word: corrections.get(word[0], word[0]), text)


class _Examples:
    """The index has only folded stems. Titles show how people write them."""

    def __init__(self, leads: Sequence[Lead], language: str) -> None:
        ids = [id_ for lead in leads for id_ in lead.examples]
        products = Product.objects.filter(id__in=among(set(ids)), price__gt=0)
        self._rows = {id_: row for id_, *row in products.values_list("id", "title", "brand")}
        self._language = language
        self.brands = [self._rows[id_][1] for id_ in ids if id_ in self._rows]

    def spelling(self, lead: Lead, start: str) -> str:
        found = (word for _, word in self._written(lead, start))
        return _commonest(word for word in found if lead.is_next or len(word) >= _SHORTEST)

    def phrase(self, lead: Lead, wanted_link: str) -> str:
        """The word with its link to the one before, unless punctuation parts them."""
        phrases = []
        for earlier, word in self._written(lead, ""):
            head, link = _apart_from_link(earlier, self._language)
            if (
                earlier.endswith(" ")
                and not head.endswith(_BREAKS)
                and link.startswith(wanted_link)
            ):
                phrases.append(f"{link} {word}".lstrip())
        return _commonest(phrases)

    def _written(self, lead: Lead, start: str) -> Iterator[tuple[str, str]]:
        """For each example that has the word: the text before it, and its spelling there."""
        for id_ in lead.examples:
            text = ", ".join(self._rows.get(id_, ()))
            for word in _WRITTEN_WORD.finditer(text):
                plain, stem = _folded_and_stem(word[1], self._language)
                if stem == lead.stem and plain.startswith(start):
                    yield text[: word.start()], (word[1] + word[2]).lower()
                    break


def _commonest(texts: Iterable[str]) -> str:
    counts = Counter(texts)
    return min(counts, key=lambda text: (-counts[text], len(text)), default="")


@lru_cache(maxsize=20_000)
def _folded_and_stem(written: str, language: str) -> tuple[str, int]:
    read = words(written, language)
    return (read[0], int(stem_marks(terms(read, language))[0])) if len(read) == 1 else ("", 0)
