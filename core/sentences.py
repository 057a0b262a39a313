"""Putting values into translated sentences, and translating those that were stored in English."""

import re
from collections.abc import Iterable
from functools import cache

from django.utils.translation import gettext, override

from core.locales import number

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


def fill(sentence: str, **values: object) -> str:
    """Whole numbers are written as the reader's language writes them."""
    return sentence % {name: number(v) if type(v) is int else v for name, v in values.items()}


def as_sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:].rstrip('.')}."


def in_english() -> override:
    """For text that is stored now, and translated for each of its readers."""
    return override("en")


def recognise(stored: str, patterns: Iterable[str]) -> tuple[str, dict[str, str]] | None:
    """The first of these message ids that `stored` was made from, and the values put into it."""
    for pattern in patterns:
        if found := _shape(pattern).fullmatch(stored):
            return pattern, found.groupdict()
    return None


def retold(stored: str, patterns: Iterable[str] = ()) -> str:
    """In the reader's language, if it is a message id or was made from one of `patterns`."""
    if found := recognise(stored, patterns):
        return gettext(found[0]) % found[1]
    return stored and gettext(stored)


@cache
def _shape(pattern: str) -> re.Pattern[str]:
    parts = _PLACEHOLDER.split(pattern)
    return re.compile(
        "".join(f"(?P<{part}>.+?)" if at % 2 else re.escape(part) for at, part in enumerate(parts))
    )
