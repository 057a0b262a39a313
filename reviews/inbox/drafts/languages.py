"""The language in which to answer."""

import unicodedata
from collections import Counter

from django.conf import settings

from core.locales import locale_of

_FEWEST_LETTERS = 8
_SAMPLE = 300


def language_for(text: str, likeliest: str = "") -> str:
    """The likeliest, or the store's, unless the text is in the script of another one on offer."""
    codes = [likeliest or settings.LANGUAGE_CODE, settings.LANGUAGE_CODE, *dict(settings.LANGUAGES)]
    script, letters = _script_of(text[:_SAMPLE])
    if letters < _FEWEST_LETTERS:
        return codes[0]
    alike = (code for code in codes if _script_of(locale_of(code).language_name or "")[0] == script)
    return next(alike, codes[0])


def _script_of(text: str) -> tuple[str, int]:
    scripts = Counter(unicodedata.name(each, "?").split()[0] for each in text if each.isalpha())
    return scripts.most_common(1)[0] if scripts else ("", 0)
