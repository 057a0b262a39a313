"""Steps, summed up to one row for each shopper and product."""

import numpy as np

from core.arrays import Array, Floats, Ints, Mask, changes
from recommend.steps import Act

INTEREST = np.dtype(
    [
        ("shopper", "i8"),
        ("item", "i4"),
        ("first_step", "i4"),  # its position among the steps; a search's only while it is not seen
        ("began", "f8"),
        ("time", "f8"),  # of the latest step
        ("strength", "f4"),  # from -1, against, to 1
        ("opinion", "f4"),  # from -1 to 1, by stars and by the words of a review; else NaN
        ("stars", "f4"),
        ("is_seen", "?"),  # or else a search only found it
        ("is_bought", "?"),
    ]
)

_STRENGTHS = {
    Act.SEARCH: 0.2,
    Act.VIEW: 0.4,
    Act.CART: 0.7,
    Act.PURCHASE: 1,
    Act.REVIEW: 1,
    Act.DISMISS: -0.5,
    Act.RETURN: -0.5,
}
_BY_ACT = np.array([_STRENGTHS[act] for act in Act], np.float32)
# From an opinion of one star, two and so on up to five.
_OPINIONS, _BY_OPINION = np.linspace(-1, 1, 5), np.array([-1, -0.5, 0.8, 1, 1])
_WORDS_SHARE = 0.25  # of the opinion of a review that also has stars


def interests_of(steps: Array) -> Array:
    """By shopper, and then from the least to the most recent.

    A product counts by its strongest step, unless there is a verdict on it: the latest review,
    return or dismissal. Buying it after a return or a dismissal takes that verdict back.
    """
    order = np.lexsort([steps["item"], steps["shopper"]])
    shoppers, items, acts = (steps[name][order] for name in ("shopper", "item", "act"))
    starts = np.flatnonzero(changes(shoppers) | changes(items))
    rows = np.zeros(len(starts), INTEREST)
    if not len(rows):
        return rows
    last = np.maximum.reduceat(order, starts)
    # The search that led to a product is part of the history in which it was chosen.
    first = np.minimum.reduceat(np.where(acts == Act.SEARCH, len(order), order), starts)
    rows["is_seen"] = first < len(order)
    first = np.where(rows["is_seen"], first, order[starts])
    rows["shopper"], rows["item"], rows["first_step"] = shoppers[starts], items[starts], first
    rows["began"], rows["time"] = steps["time"][first], steps["time"][last]
    rows["is_bought"] = np.logical_or.reduceat(
        (acts == Act.PURCHASE) | (acts == Act.REVIEW), starts
    )
    rows["strength"] = np.maximum.reduceat(_BY_ACT[acts], starts)
    rows["opinion"] = rows["stars"] = np.nan

    def latest(is_such: Mask) -> Ints:
        return np.asarray(np.maximum.reduceat(np.where(is_such, order, -1), starts))

    verdicts = latest(_BY_ACT[acts] < 0)
    verdicts[verdicts < latest(acts == Act.PURCHASE)] = -1
    np.maximum(verdicts, latest(acts == Act.REVIEW), out=verdicts)
    if len(judged := np.flatnonzero(verdicts >= 0)):
        verdict = steps[verdicts[judged]]
        opinions = _opinions(verdict)
        rows["opinion"][judged], rows["stars"][judged] = opinions, verdict["stars"]
        rows["strength"][judged] = np.where(
            np.isnan(opinions), _BY_ACT[verdict["act"]], np.interp(opinions, _OPINIONS, _BY_OPINION)
        )
    return rows[np.lexsort([last, rows["shopper"]])]


def in_order_chosen(interests: Array) -> Ints:
    """Positions by shopper, in the order first met, less what was only found or dismissed."""
    is_chosen = interests["is_seen"] & (interests["is_bought"] | (interests["strength"] > 0))
    at = np.flatnonzero(is_chosen)
    return at[np.lexsort([interests["first_step"][at], interests["shopper"][at]])]


def bounds_of(shoppers: Ints) -> Ints:
    """Where each shopper's rows start, and where the last one's end."""
    return np.append(np.flatnonzero(changes(shoppers)), len(shoppers))


def _opinions(reviews: Array) -> Floats:
    stars, words = (reviews["stars"] - 3) / 2, reviews["polarity"]
    both = stars + _WORDS_SHARE * (words - stars)
    return np.asarray(np.where(np.isnan(both), np.fmax(stars, words), both))
