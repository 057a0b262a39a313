"""The same for every store."""

import math

FEWEST_PRODUCTS = 8  # a smaller catalog is better seen whole
SMALLEST_COLLECTION = 3
MOST_COLLECTIONS = 60
# A product that is less like every centre than this, by cosine, is in no collection.
LEAST_LIKENESS = 0.12


def collections_wanted(products: int) -> int:
    return min(round(math.sqrt(0.75 * products)), MOST_COLLECTIONS)
