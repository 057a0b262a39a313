"""Synthetic catalogs of any size, made from the words of real ones."""

import random
import string
from collections.abc import Iterator

from stdnum import ean

from benchmarks.datasets.files import read
from benchmarks.datasets.walmart import walmart_rows

_ROWS_PER_NEW_BRAND = 50
_NEW_WORDS = 0.05  # the share of a description that is drawn from the titles of other trades
SPECIFICATIONS = {
    "Colour": ["Black", "White", "Grey", "Red", "Blue", "Green", "Pink", "Brown", "Navy blue"],
    "Material": ["Steel", "Stainless steel", "Oak", "Cotton", "Plastic", "Glass", "Leather"],
    "Size": ["XS", "S", "M", "L", "XL", "XXL"],
    "Weight": [f"{grams} g" for grams in range(50, 9000, 10)],
    "Width": [f"{inches} inch" for inches in range(2, 73)],
    "Capacity": [f"{millilitres} ml" for millilitres in range(50, 3000, 50)],
    "Power": [f"{watts} W" for watts in range(5, 2000, 15)],
    "Memory": [f"{2**power} GB" for power in range(1, 10)],
    "Pack size": [str(count) for count in (1, 2, 3, 4, 6, 8, 10, 12, 24)],
    "Waterproof": ["Yes", "No"],
    "Finish": ["Matte", "Gloss", "Satin", "Brushed nickel", "Chrome"],
    "Age group": ["Adult", "Child", "Toddler", "Teen"],
}


def varied_rows(count: int, seed: int = 0) -> Iterator[dict[str, str]]:
    """Distinct products in the plain columns. A shorter catalog is the start of a longer one.

    Each takes its category and the length of its texts from a Walmart row. Its title mixes that
    row's words with Home Depot's, and new brands, model codes and barcodes keep coming, so that
    the vocabulary grows as a real one does.
    """
    chance = random.Random(seed)
    patterns = walmart_rows().to_dict("records")
    prose = [word for row in patterns for word in row["description"].split()]
    trade_words = [
        word for title in read("homedepot-search/products").title for word in title.split()
    ]
    names = sorted({word.lower() for word in trade_words if word.isalpha() and len(word) > 3})
    brands = sorted({row["brand"] for row in patterns if row["brand"]})

    for number in range(count):
        if number % _ROWS_PER_NEW_BRAND == 0:
            brands.append((chance.choice(names)[:4] + chance.choice(names)[-4:]).title())
        pattern, brand = chance.choice(patterns), chance.choice(brands)
        model = f"{''.join(chance.choices(string.ascii_uppercase, k=3))}-{chance.randrange(10**5)}"
        own = pattern["title"].split()
        title = chance.sample(own, len(own) // 2) + chance.choices(trade_words, k=len(own) // 3 + 1)
        length = len(pattern["description"].split())
        start, new = chance.randrange(len(prose) - length), round(length * _NEW_WORDS)
        description = prose[start : start + length - new] + chance.choices(trade_words, k=new)
        digits = f"4{seed % 100:02}{number * 7919 % 10**9:09}"
        yield {
            "sku": f"V{seed}-{number}",
            "title": " ".join([brand, *title, model]),
            "brand": brand,
            "category": pattern["category"],
            "description": " ".join(description),
            "price": f"{float(pattern['price']) * chance.uniform(0.5, 2) + 0.01:.2f}",
            "model": model,
            "barcode": digits + ean.calc_check_digit(digits),
        }


def with_specifications(rows: Iterator[dict[str, str]], seed: int = 0) -> Iterator[dict[str, str]]:
    """Each department has its own seven attributes, and a product leaves one in five empty."""
    chance = random.Random(seed)
    for row in rows:
        own = random.Random(row["category"].partition(">")[0]).sample(list(SPECIFICATIONS), 7)
        stated = {
            name: chance.choice(SPECIFICATIONS[name]) for name in own if chance.random() < 0.8
        }
        yield row | dict.fromkeys(SPECIFICATIONS, "") | stated
