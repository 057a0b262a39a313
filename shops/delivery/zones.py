"""Whether a place lies in a zone of countries, towns and postcodes."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale
from django.conf import settings
from django.utils.translation import gettext

from core.errors import RefusalError
from core.locales import language, locale_of

_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
COUNTRIES: dict[str, str] = {
    code: name
    for code, name in Locale("en").territories.items()
    if code.isalpha() and code not in _NOT_COUNTRIES
}
_EUROPEAN_UNION = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"
_ALIASES = {"eu": _EUROPEAN_UNION, "uk": "GB", "usa": "US", "uae": "AE", "turkey": "TR"}


@dataclass(frozen=True)
class Destination:
    country: str
    town: str = ""
    postcode: str = ""


@dataclass(frozen=True)
class Zone:
    """In one of the countries, and in one of the towns or postcodes. An empty part is no limit."""

    countries: Sequence[str] = ()
    towns: Sequence[str] = ()
    postcodes: Sequence[str] = ()

    def fit(self, place: Destination) -> tuple[int, int] | None:
        """Greater for a zone that names the place more closely; None if it lies outside."""
        if self.countries and place.country.upper() not in self.countries:
            return None
        if fits := [each for each in self.postcodes if _covers(each, place.postcode)]:
            return 3, max(map(_fixed_characters, fits))
        if _folded(place.town) in map(_folded, self.towns):
            return 2, 0
        if self.towns or self.postcodes:
            return None
        return (1, -len(self.countries)) if self.countries else (0, 0)


def country_names() -> dict[str, str]:
    """By ISO code, in the reader's language and in the order of their names."""
    return _country_names(language())


@lru_cache
def _country_names(language_code: str) -> dict[str, str]:
    own = locale_of(language_code).territories
    names = {code: own.get(code, english) for code, english in COUNTRIES.items()}
    return dict(sorted(names.items(), key=lambda each: _folded(each[1])))


def country_codes(names: Sequence[str]) -> list[str]:
    """From names in the reader's language, the store's or English, ISO codes, or "EU"."""
    known = {
        _folded(name): code
        for language_code in (settings.LANGUAGE_CODE, language(), "en")
        for code, name in _country_names(language_code).items()
    } | {_folded(code): code for code in COUNTRIES}
    codes = []
    for name in names:
        if not (found := _ALIASES.get(_folded(name)) or known.get(_folded(name))):
            unknown = gettext("%(name)s is not a country that we know. Try its two-letter code.")
            raise RefusalError(unknown % {"name": name})
        codes += found.split()
    return list(dict.fromkeys(codes))


def postcode_pattern(written: str) -> str:
    """A whole code, a beginning with *, or a range such as 10000..19999."""
    pattern = re.sub(r"\s*(\.{2,}|…)\s*", "..", " ".join(written.upper().split()))
    low, is_range, high = pattern.partition("..")
    dashed = re.fullmatch(r"(\d{4,}) ?[-–] ?(\d{4,})", pattern)
    if dashed and len(dashed[1]) == len(dashed[2]):
        raise RefusalError(
            gettext("Write the range %(written)s with two dots: %(range)s.")
            % {"written": written, "range": f"{dashed[1]}..{dashed[2]}"}
        )
    if is_range:
        low, high = _folded(low), _folded(high)
        if not (low.isdecimal() and high.isdecimal() and len(low) == len(high) and low <= high):
            raise RefusalError(
                gettext("%(written)s is no range of two numbers of one length, lowest first.")
                % {"written": written}
            )
    elif not re.fullmatch(r"[^\W_][\w -]*\*?", pattern):
        raise RefusalError(
            gettext("%(written)s is not a postcode, a beginning with * or a range.")
            % {"written": written}
        )
    return pattern


def _covers(pattern: str, postcode: str) -> bool:
    code = _folded(postcode)
    low, is_range, high = pattern.partition("..")
    low, high = _folded(low), _folded(high)
    if is_range:
        start = code[: len(low)]
        return start.isdecimal() and len(start) == len(low) and low <= start <= high
    if pattern.endswith(" *"):  # a British district: E1 is neither E14 nor E1W
        return code[:-3] == low
    if pattern.endswith("*"):
        return code.startswith(low)
    return low in (code, _folded(postcode.partition("-")[0]))  # 10001 holds 10001-2345


def _fixed_characters(pattern: str) -> int:
    low, is_range, high = pattern.partition("..")
    low, high = _folded(low), _folded(high)
    if is_range:
        return len(low) - len(str(int(high) - int(low)).lstrip("0"))
    return len(low)


@lru_cache(maxsize=10_000)
def _folded(text: str) -> str:
    """Without case, accents, spaces or punctuation, and with digits of any script as 0 to 9."""
    plain = unicodedata.normalize("NFKD", text.replace("&", "and").casefold())
    return "".join(str(unicodedata.decimal(each, each)) for each in plain if each.isalnum())
