"""The barcodes that identify a product across shops."""

import re
from collections.abc import Iterable
from functools import lru_cache

from stdnum import isbn

from catalog.matching.comparing.vocabulary import NO_BRAND, fold, squash

# GS1 leaves these EAN-13 prefixes to each shop's own use.
_IN_STORE = re.compile(r"0(?:02|04|2\d)")


def identifiers(barcodes: Iterable[str], *, brand: str, title: str) -> set[str]:
    """A barcode for use within a shop counts only together with the brand, or else the title."""
    return {
        f"{number}:{maker(brand) or squash(fold(title))[:200]}"
        if _IN_STORE.match(number)
        else number
        for barcode in barcodes
        if barcode and (number := barcode_number(barcode))
    }


def barcode_number(barcode: str) -> str | None:
    """The 14 digits by which matching knows it, if it is a valid GTIN or ISBN-10."""
    return gtin(barcode) or _isbn_as_gtin(barcode)


def _isbn_as_gtin(barcode: str) -> str | None:
    if len(barcode) > 10 and barcode.isdecimal():  # a mistyped EAN: spare it stdnum's slow check
        return None
    is_short_isbn = 10 <= len(barcode) <= 13 and isbn.isbn_type(barcode) == "ISBN10"
    return gtin(isbn.to_isbn13(barcode)) if is_short_isbn and len(set(barcode)) > 2 else None


@lru_cache(maxsize=4096)
def maker(brand: str) -> str:
    name = squash(fold(brand))
    return "" if name in NO_BRAND else name


def is_worldwide(identifier: str) -> bool:
    return ":" not in identifier


def is_counted_up(identifier: str) -> bool:
    """Templates are full of barcodes such as 123456789012, whose check digit happens to hold."""
    return identifier.lstrip("0")[:-1] in "1234567890123"


def gtin(barcode: str) -> str | None:
    """The barcode as 14 digits, if its check digit holds."""
    digits = barcode.replace(" ", "").replace("-", "")
    # Eleven digits are a UPC whose leading zero a spreadsheet took.
    if len(digits) not in (8, 11, 12, 13, 14) or not (digits.isascii() and digits.isdecimal()):
        return None
    is_placeholder = len(set(digits.zfill(12 if len(digits) == 11 else 0)[:-1])) == 1
    number = digits.zfill(14)
    # Summed as bytes, which is ten times faster than stdnum: this runs for every imported row.
    values = number.encode()
    total = 3 * sum(values[::2]) + sum(values[1::2]) - 28 * ord("0")
    return None if is_placeholder or total % 10 else number
