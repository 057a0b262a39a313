"""One spelling for each attribute value."""

from collections.abc import Mapping


def tidy_value(value: str) -> str:
    return value


def likeness(options: Mapping[str, str]) -> frozenset[tuple[str, str]]:
    """Equal for two offers whose options say the same, so that their prices can be compared."""
    return frozenset((name.casefold(), value.casefold()) for name, value in options.items())
