"""The words that formats are made of. They are data, in words/*.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def word_file(name: str) -> dict[str, Any]:
    return tomllib.loads(
        Path(__file__).with_name("words").joinpath(f"{name}.toml").read_text("utf-8")
    )


def listed(text: str) -> list[str]:
    return [" ".join(each.split()) for each in text.split(",") if each.strip()]


@cache
def words(name: str, kind: str) -> tuple[str, ...]:
    return tuple(listed(word_file(name)["words"][kind]))


@cache
def spellings(*meanings: str) -> tuple[str, ...]:
    """How cells say these things."""
    return tuple(word for each in meanings for word in listed(word_file("plain")["values"][each]))
