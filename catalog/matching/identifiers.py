"""What identifies a product across shops: a barcode, or a brand with a model code."""

import re
from functools import lru_cache

from stdnum import ean

from core.tables.cells import plain_name

BARCODE = "barcode:"
MODEL_CODE = "model:"

# GS1 leaves these EAN-13 prefixes to each shop's own use.
_IN_STORE = re.compile(r"0(?:02|04|2\d)")
_NO_BRAND = frozenset({"", "generic", "unbranded", "nobrand", "noname", "unknown", "none", "na"})
_SPECIFICATION = re.compile(
    r"(?:\d+(?:[kmgt]b|[mc]m|ml|kg|oz|lbs?|in|inch|mah|pcs|pk|pack|[vwlg]))+"  # 8GB/256GB
    r"|(?:720|1080|1440|2160)[pi]|(?:(?:19|20)\d\d){2}"  # 1080p, 2023-2024
    r"|(?:i[3579]|ryzen\d?)\d{4,5}[a-z]{0,2}\d?|[rg]tx\d{3,4}(?:ti)?"  # i7-1165G7, RTX 4070
)


def identifiers(*, barcode: str, brand: str, model: str, title: str) -> set[str]:
    found = set()
    if number := gtin(barcode):
        scope = f":{maker(brand) or plain_name(title)[:200]}" if _IN_STORE.match(number) else ""
        found.add(f"{BARCODE}{number}{scope}")
    if maker(brand) and (code := model_code(model)):
        found.add(f"{MODEL_CODE}{maker(brand)}:{code}")
    return found


@lru_cache(maxsize=4096)
def maker(brand: str) -> str:
    return "" if plain_name(brand) in _NO_BRAND else plain_name(brand)


def is_counted_up(identifier: str) -> bool:
    """Templates are full of barcodes such as 123456789012, whose check digit happens to hold."""
    return identifier.removeprefix(BARCODE).lstrip("0")[:-1] in "1234567890123"


def gtin(barcode: str) -> str | None:
    """The barcode as 14 digits, if its check digit holds."""
    digits = re.sub(r"[ -]", "", barcode)
    if len(digits) == 11:  # a spreadsheet took the leading zero of a UPC
        digits = f"0{digits}"
    is_placeholder = len(set(digits[:-1])) <= 1
    if is_placeholder or not digits.isascii() or not ean.is_valid(digits):
        return None
    return digits.zfill(14)


def model_code(model: str) -> str | None:
    """The code without punctuation, or None for a family name such as "Inspiron 15" or "XPS 13"."""
    code = plain_name(model)
    digits = sum(character.isdigit() for character in code)
    if not digits or len(code) < 4 or _SPECIFICATION.fullmatch(code):
        return None
    if code.isdigit():
        return code if digits >= 5 else None  # a year or a series is shorter
    words = re.findall(r"[^\W_]+", model)
    # A family is a word and a number: "Galaxy S21", "Latitude 5420", "iphone13", "XPS 13".
    if len(words) > 1 and any(_is_word(word) for word in words):
        return None
    letters = re.split(r"[\W\d]", model)[0]
    if _is_word(letters) and not model.isupper():
        return None
    # In capitals, only its vowels tell IPHONE15PRO from DSLRA200W, or NITRO5 from DSCH10.
    vowels = len(re.findall("[aeiou]", letters.lower()))
    series = re.fullmatch(r"([^\W\d]+)\d{1,2}", code)
    if vowels >= 3 or (series and (vowels >= 2 or len(series[1]) <= 3)):
        return None
    # A plus or a point tells models apart: "S21+", "KX-1.5".
    return plain_name(re.sub(r"(?<=\d)\.(?=\d)", "point", model.replace("+", "plus")))


def _is_word(text: str) -> bool:
    is_long = len(text) >= (3 if text.istitle() else 4)
    return is_long and text.isalpha() and bool(re.search("[aeiouy]|[^a-z]", text.lower()))
