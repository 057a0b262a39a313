"""What a listing says about the thing that it sells, in a form that can be compared."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from django.utils.functional import cached_property  # Python 3.11's own takes a lock

from catalog.matching.comparing import vocabulary as known
from catalog.matching.comparing.codes import (
    CHUNK,
    Spelling,
    code_in,
    lettered_codes,
    spelled,
    stated_code,
)
from catalog.matching.comparing.quantities import Measure, Quantities, read_quantities
from catalog.matching.comparing.vocabulary import WORD, fold, singular, squash, usual, usual_words
from catalog.matching.identifiers import identifiers, maker

_FITTED = re.compile(rf"\b(?:{'|'.join(sorted(known.FITS))})\b.*?(?= [-–|] |[(\[]|$)")
_CLOSING = re.compile(r"(?: [-–|] |\()([^\s()]+)\)?$")
_INCLUDED = re.compile(r"\b(?:with|w/|incl\w*|mit|avec|con)\b.*")
_PROCESSOR = re.compile(r"\b(?:i[3579]|ryzen ?[3579]|celeron|pentium)\b")
_SIZE_NAMES = "|".join(word for word, name in known.DIMENSIONS.items() if name == "size")
_NUMBERED_SIZE = re.compile(rf"\b(?:{_SIZE_NAMES}|gr|eu|uk|us)[.:]? ?(\d\d?(?:[.,]5)?)\b(?![.,]\d)")
_SHORT_SIZE = re.compile(r"(?<![\w'&./-])[sml](?![\w'&./-])")
_JOINED_COUNT = re.compile(r"(?<= of)(?=\d)")  # "pack of2"
_ELISION = re.compile(r"'(?=s\b)|\bw/")
_STAND_IN = re.compile(r"\b(?:replacement|alternative|ersatz|equivalent) (?:for|to|fur|zu)\b")
_NOT_STATED = frozenset({"", "na", "none", "missing", "unknown", "default", "defaulttitle"})


class Variant(NamedTuple):
    """One of a listing's offers."""

    options: Mapping[str, str]
    title: str = ""
    barcode: str = ""
    condition: str = "new"
    price: int | None = None


@dataclass(frozen=True, eq=False)
class Profile:
    id: int
    shop_id: int
    title: str
    brand: str = ""
    model: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)
    category_path: str = ""
    description: str = ""
    offers: Sequence[Variant] = ()

    @cached_property
    def barcodes(self) -> frozenset[str]:
        written = (offer.barcode for offer in self.offers)
        return frozenset(identifiers(written, brand=self.brand, title=self.title))

    @cached_property
    def conditions(self) -> frozenset[str]:
        return frozenset(offer.condition for offer in self.offers)

    @cached_property
    def price(self) -> int | None:
        """The lowest for a new one."""
        prices = (each.price for each in self.offers if each.price and each.condition == "new")
        return min(prices, default=None)

    @cached_property
    def variants(self) -> frozenset[frozenset[str]]:
        """What sets each of its variants apart. Empty if it sells one thing."""
        if len(self.offers) < 2:
            return frozenset()
        each = {frozenset(map(_plain_value, offer.options.values())) for offer in self.offers}
        if len(each) == 1 and len(self.barcodes) > 1:
            each = {frozenset({barcode}) for barcode in self.barcodes}
        common = frozenset.intersection(*each)
        return frozenset(values - common for values in each) if len(each) > 1 else frozenset()

    @cached_property
    def axes(self) -> int:
        """In how many ways its variants differ."""
        return max(map(len, self.variants), default=0)

    @cached_property
    def details(self) -> dict[str, str]:
        """Its attributes, and the options that all of its offers share."""
        options = [offer.options for offer in self.offers] or [{}]
        shared = {k: v for k, v in options[0].items() if all(o.get(k) == v for o in options)}
        varying = {dimension_of(name) or name for name in options[0].keys() - shared.keys()}
        return {
            name: fold(value)
            for name, value in {**self.attributes, **shared}.items()
            if len(value) <= 60
            and not _is_ignored(name)
            and (dimension_of(name) or name) not in varying
            and squash(fold(value)) not in _NOT_STATED
        }

    @cached_property
    def text(self) -> str:
        titles = {offer.title for offer in self.offers}
        own = titles.pop() if len(titles) == 1 else ""
        return _JOINED_COUNT.sub(" ", fold(f"{self.title} - {own}" if own else self.title))

    @cached_property
    def stated_code(self) -> str:
        return stated_code(self.model)

    @cached_property
    def _own_text(self) -> str:
        """The title without what the thing is said to fit."""
        return _FITTED.sub(" ", self.text)

    @cached_property
    def closing_code(self) -> str:
        """One set off at the end of the title, where shops put a part number."""
        found = _CLOSING.search(self.text)
        code = spelled(found[1]) if found else ""
        return code if code in self.codes else ""

    @property
    def declared_code(self) -> str:
        return self.stated_code or self.closing_code

    @cached_property
    def title_codes(self) -> frozenset[str]:
        codes = set(map(code_in, CHUNK.findall(self._own_text)))
        if not self.title.isupper():
            lettered = lettered_codes(self.title.partition(" ")[2])
            codes.update(filter(self.own_spelling.has, lettered))
        return frozenset(codes - {"", self.maker})

    @cached_property
    def codes(self) -> frozenset[str]:
        """Its own model codes."""
        stated = (
            [self.stated_code]
            if self.stated_code
            else map(code_in, CHUNK.findall(fold(self.model)))
        )
        return self.title_codes.union(stated) - {"", self.maker}

    @cached_property
    def own_spelling(self) -> Spelling:
        return Spelling(f"{self._own_text} {fold(self.model)}")

    @cached_property
    def fitted(self) -> Spelling:
        """What the title says that it fits."""
        return Spelling(" ".join(_FITTED.findall(self.text)))

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(f"{fold(self.brand)} {self.text} {fold(self.model)}")

    @cached_property
    def described(self) -> Spelling:
        return Spelling(_FITTED.sub(" ", fold(self.description)))

    @cached_property
    def maker(self) -> str:
        return maker(self.brand)

    @cached_property
    def brand_words(self) -> tuple[str, ...]:
        """Without a brand column, the title's first word stands in."""
        if self.brand:
            return tuple(WORD.findall(fold(self.brand))) if self.maker else ()
        first = next((word for word in WORD.findall(self.text) if word not in known.FILLERS), "")
        is_plain = singular(first) in known.PLAIN_WORDS or singular(first) in known.MEANINGS
        is_code = self.text.startswith(first) and any(map(code_in, CHUNK.findall(self.text)[:1]))
        return () if is_plain or is_code or not first or first.isdigit() else (first,)

    @cached_property
    def _split(self) -> tuple[frozenset[str], Quantities]:
        codes = set()

        def take(chunk: re.Match[str]) -> str:
            if code := code_in(chunk[0]):
                codes.add(code)
                return " "
            return chunk[0].replace("+", " plus")

        named = "" if self.stated_code else fold(self.model)
        text = self.text if named in self.text else f"{self.text} - {named}"
        rest = CHUNK.sub(take, _ELISION.sub("", text))
        return frozenset(codes), read_quantities(rest)

    @property
    def quantities(self) -> Quantities:
        return self._split[1]

    @cached_property
    def sequence(self) -> list[str]:
        """The title's words in order, less its codes and quantities."""
        return usual_words(self.quantities.rest)

    @cached_property
    def words(self) -> frozenset[str]:
        times = {"x"} if self.quantities.sides or self.quantities.pack > 1 else set()
        return frozenset(self.sequence) - known.FILLERS - times

    @cached_property
    def terms(self) -> frozenset[str]:
        """Its words, brand and codes."""
        return self.words.union(self._split[0], map(usual, self.brand_words[:1]), self.codes)

    @cached_property
    def compounds(self) -> dict[str, tuple[str, str]]:
        return {one + other: (one, other) for one, other in pairwise(self.sequence)}

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every word that it has, in any column but the description. "Pro" counts in titles."""
        more = " ".join((fold(f"{self.brand} {self.category_path}"), *self.details.values()))
        return self.terms.union(set(usual_words(more)) - known.EDITIONS, self.compounds)

    @cached_property
    def leading_words(self) -> frozenset[str]:
        """Those that say what it is, and not what it fits or comes with."""
        return frozenset(map(singular, WORD.findall(_INCLUDED.sub("", self._own_text))))

    @cached_property
    def _detail_quantities(self) -> dict[str, Quantities]:
        return {name: read_quantities(value) for name, value in self.details.items()}

    @cached_property
    def numbers(self) -> frozenset[float]:
        """Those of its title, its codes and its variant."""
        in_codes = re.findall(r"\d+", " ".join(self._split[0] | self.codes))
        bare = (each.numbers for each in self._variant_quantities if not each.measures)
        return self.quantities.numbers.union(map(float, in_codes), *bare)

    @property
    def _variant_quantities(self) -> list[Quantities]:
        return [each for name, each in self._detail_quantities.items() if dimension_of(name)]

    @cached_property
    def measures(self) -> frozenset[Measure]:
        """Those that tell it from its variants."""
        return self.quantities.measures.union(*(each.measures for each in self._variant_quantities))

    @cached_property
    def all_measures(self) -> frozenset[Measure]:
        return self.measures.union(*(each.measures for each in self._detail_quantities.values()))

    @cached_property
    def pack(self) -> int:
        stated = [
            int(min(each.numbers))
            for name, each in self._detail_quantities.items()
            if dimension_of(name) == "count" and each.numbers
        ]
        packs = (each.pack for each in self._detail_quantities.values())
        return max((self.quantities.pack, *stated, *packs))

    @cached_property
    def statements(self) -> dict[str, frozenset[str]]:
        """Its colours, sizes and the like, by dimension."""
        stated = defaultdict(set)
        in_brand = set(map(usual, self.brand_words))
        for word in self.words - in_brand:
            if len(word) > 1 and (meaning := known.MEANINGS.get(word)):
                stated[meaning[0]].add(meaning[1])
        if not self.quantities.sides:  # where L is a length
            stated["size"].update(_SHORT_SIZE.findall(self.quantities.rest))
        stated["size number"].update(n.replace(",", ".") for n in _NUMBERED_SIZE.findall(self.text))
        stated["processor"].update(map(squash, _PROCESSOR.findall(self.text)))
        stated["year"].update(
            f"{n:g}"
            for n in self.quantities.numbers - {m.number for m in self.measures}
            if 1950 <= n < 2040
        )
        for name, value in self.details.items():
            if dimension := dimension_of(name):
                dimension, values = _statement(dimension, value, self._detail_quantities[name])
                stated[dimension].update(values)
        return {dimension: frozenset(values) for dimension, values in stated.items() if values}

    @cached_property
    def named_details(self) -> dict[str, str]:
        return {squash(fold(name)): value for name, value in self.details.items()}

    @cached_property
    def is_aftermarket(self) -> bool:
        words = self.words.union(map(singular, self.brand_words))
        return not words.isdisjoint(known.AFTERMARKET) or bool(_STAND_IN.search(self.text))

    @property
    def is_configurable(self) -> bool:
        """Computers and phones of one name come with many insides."""
        return "processor" in self.statements or not known.CONFIGURABLE.isdisjoint(
            self.leading_words
        )

    @cached_property
    def described_words(self) -> frozenset[str]:
        return frozenset(map(usual, WORD.findall(fold(self.description))))

    @cached_property
    def is_second_hand_as_new(self) -> bool:
        """Whether only its title says so. Offers in other conditions share a page."""
        return "new" in self.conditions and not self.words.isdisjoint(known.SECOND_HAND)

    @cached_property
    def fingerprint(self) -> str:
        """Changes when it may have become another thing, and not with spelling or word order."""
        said = [self.terms, self.quantities.numbers, self.measures, self.barcodes]
        said += [values for _, values in sorted(self.statements.items())]
        text = repr([self.axes, self.pack, *(sorted(map(str, each)) for each in said)])
        return blake2b(text.encode(), digest_size=8).hexdigest()


@lru_cache(maxsize=4096)
def dimension_of(name: str) -> str:
    """What an attribute or option of this name tells about the variant, if anything."""
    found = [known.DIMENSIONS[word] for word in _name_words(name) if word in known.DIMENSIONS]
    if not found or _is_ignored(name):
        return ""
    return next((each for each in found if each != "size"), "size")  # "Pack size", "RAM size"


@lru_cache(maxsize=4096)
def _is_ignored(name: str) -> bool:
    return not known.IGNORED_ATTRIBUTES.isdisjoint(_name_words(name))


def _name_words(name: str) -> list[str]:
    return [singular(word) for word in WORD.findall(fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))]


def _plain_value(value: str) -> str:
    return "".join(usual_words(fold(value)))


def _statement(dimension: str, value: str, quantities: Quantities) -> tuple[str, set[str]]:
    words = usual_words(value)
    if dimension == "processor":
        return dimension, set(map(squash, _PROCESSOR.findall(value)))
    if dimension == "colour":
        return dimension, set(words) - known.FILLERS
    if quantities.measures:  # which are compared as measures
        return dimension, set()
    if quantities.numbers:
        name = {"size": "size number", "vintage": "year"}.get(dimension, dimension)
        return name, {f"{number:g}" for number in quantities.numbers}
    return dimension, {"".join(words)}
