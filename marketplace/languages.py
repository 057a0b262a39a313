"""The store's language and country, as the settings read them from the environment."""

import sys
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.core import get_global


def store_language(written: str) -> str:
    """As Django spells it: en, ar, pt-br."""
    code = written.strip().lower().replace("_", "-") or "en"
    try:
        Locale.parse(code, sep="-")
    except (UnknownLocaleError, ValueError):
        sys.exit(f"MARKETPLACE_LANGUAGE={written} is not a language code such as en, ar or pt-BR.")
    return code


def offered_languages(own: str, translations: Path) -> list[tuple[str, str]]:
    """The store's own, English, and each that has a translation, under the name it gives itself."""
    folders = sorted(each.parent.name for each in translations.glob("*/LC_MESSAGES"))
    codes: dict[str, str] = {}
    for code in (own, "en", *(name.lower().replace("_", "-") for name in folders)):
        codes.setdefault(code.partition("-")[0], code)
    return [(code, Locale.parse(code, sep="-").language_name or code) for code in codes.values()]


def store_country(written: str, language: str) -> str:
    """Unless it is given, the country that the language code names, or its likeliest."""
    if code := written.strip().upper():
        if not (code.isalpha() and code in Locale("en").territories):
            sys.exit(f"MARKETPLACE_COUNTRY={written} is not a country code such as US or IQ.")
        return code
    locale = Locale.parse(language, sep="-")
    likeliest = get_global("likely_subtags").get(locale.language, "en_Latn_US")
    return locale.territory or str(likeliest.rpartition("_")[2])
