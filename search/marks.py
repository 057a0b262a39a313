"""The 32 bits that the index keeps beside each product in a row.

In the row of a word, a code or a pair of words, they are its weight in that product, and flags.
Each product also has a row of its own, which lists its title's words in order. So results are
ranked without asking the database, and titles are merged and replaced as all other rows are.
"""

import numpy as np

from core.arrays import Ints

# The lowest byte is the weight, and this is that of a word in a title of the usual length.
FULL_WEIGHT = 100
NAMED = 1 << 8  # in a title, the brand or the model
WORD = 1 << 9  # not a code or a pair of words, nor in a product's own row
TITLE_NOUN = 1 << 10
CATEGORY_NOUN = 1 << 11
# The head of the product's title has its category's noun, so there is no doubt what it is.
CLASSIFIED = 1 << 12

# In a product's own row: the start of the word's term, its `Language.form`, and flags.
TITLE_WORDS = 31
STEM = 0xFFFFFC00
FORM = 0x1F
IN_TITLE = 1 << 5  # or else it is the category's noun, which comes last
IN_HEAD = 1 << 6  # before the title's first preposition, comma or bracket
KIND = 1 << 7  # the noun of that head, or of the category


def title_terms(ids: Ints) -> Ints:
    """Spread as evenly as hashes are, which merging relies on."""
    return ids.astype(np.uint64) * np.uint64(0xD6E8FEB86659FD93)


def stem_marks(terms: Ints) -> Ints:
    return (terms >> np.uint64(32)).astype(np.uint32) & np.uint32(STEM)
