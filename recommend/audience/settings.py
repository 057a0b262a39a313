"""The same for every store."""

import math

DAYS = 365  # that are looked back on, from the newest data
RECENT_DAYS = 30
MOST_SEGMENTS = 12
# No segment, and no count that a seller's figure rests on, has fewer shoppers.
FEWEST_SHOPPERS = 10
NOISE = 3  # the scale of the Laplace noise in those counts
# A seller gets nothing from a topic where one rival has this share of all rivals' interest,
ONE_RIVAL = 0.7
NEGLIGIBLE_RIVAL = 0.05  # unless that is under this share of the topic's.


def segments_wanted(shoppers: int) -> int:
    return min(max(2, round(math.sqrt(shoppers / 10))), MOST_SEGMENTS)
