"""From scored candidates to the order that shoppers see. It is the same for every window."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Mask, places_in_groups
from recommend.rules.copies import Prints

LONGEST = 200
RUN = 10  # the shops' limit and the reserved place are for each this many places


@dataclass(frozen=True)
class Rules:
    """Chosen on validation data, and the same for every store."""

    most_near_copies: int = 5
    most_of_a_shop: int = 8  # in each RUN, while another shop has a candidate left that fits
    # A score is multiplied by these for each better product of the kind, up to `most_discounts`.
    near_copy_discount: float = 0.98
    shop_discount: float = 0.99
    most_discounts: int = 5


RULES = Rules()


class Candidates(NamedTuple):
    ids: Ints
    scores: Floats
    shops: Ints
    can_be_delivered: Mask
    is_filler: Mask


@dataclass(frozen=True)
class Arrangement:
    """All as positions among the candidates."""

    waiting: list[int]  # best first
    reserved: list[int]  # who is to be no lower than the end of each RUN
    last: list[int]  # what cannot be delivered
    shops: list[int]
    is_filler: Mask
    rules: Rules

    def __len__(self) -> int:
        return len(self.waiting) + len(self.last)

    def first(self, count: int) -> tuple[list[int], set[int]]:
        """The start of the list, and those in it who owe their place to its being reserved."""
        waiting, order, lifted = self.waiting.copy(), [], set()
        in_run: Counter[int] = Counter()
        for place in range(min(count, len(waiting))):
            run, within = divmod(place, RUN)
            if not within:
                in_run.clear()
            chosen = waiting[0]
            if in_run[self.shops[chosen]] >= self.rules.most_of_a_shop:
                chosen = self._of_another_shop(
                    waiting, is_last_chance=len(in_run) == 1 and within == RUN - 1
                )
            if within == RUN - 1 and run < len(self.reserved) and self.reserved[run] in waiting:
                lifted.add(chosen := self.reserved[run])
            waiting.remove(chosen)
            order.append(chosen)
            in_run[self.shops[chosen]] += 1
        return (order + self.last)[:count], lifted

    def _of_another_shop(self, waiting: list[int], *, is_last_chance: bool) -> int:
        """A filler is worth it only so that one shop does not have a whole RUN."""
        full = self.shops[waiting[0]]
        other = next((at for at in waiting if self.shops[at] != full), waiting[0])
        return other if is_last_chance or not self.is_filler[other] else waiting[0]


def arranged(
    candidates: Candidates, reserved: Ints, prints_of: Callable[[Ints], Prints], rules: Rules
) -> Arrangement:
    ids, scores, shops, can_be_delivered, is_filler = candidates
    at = np.lexsort([-scores, ~can_be_delivered])
    if len(at) > LONGEST:
        at = at[shortlist(shops[at], rules, reserved_at=at.argsort()[reserved])]
    prints = prints_of(ids[at])
    is_first = places_in_groups(prints.twin) == 0
    at, prints = at[is_first], prints.only(is_first)

    near = prints.near_copies()
    better_copies = (near & _before()[: len(at), : len(at)]).sum(axis=1, dtype=np.uint8)
    is_kept = better_copies < rules.most_near_copies
    # A reserved place may add one more near-copy, or a crowded kind could have nothing new.
    places: list[int] = []
    for place in np.nonzero(reserved[:, None] == at)[1].tolist():
        if not near[place].take(places).any():
            places.append(place)
    is_kept[places] = True
    reserved, at, better_copies = at[places], at[is_kept], better_copies[is_kept]

    discounts = rules.near_copy_discount ** np.minimum(better_copies, rules.most_discounts)
    if (shops[at] != shops[at[:1]]).any():
        of_its_shop = np.minimum(places_in_groups(shops[at]), rules.most_discounts)
        discounts *= rules.shop_discount**of_its_shop
    at = at[np.argsort(-scores[at] * discounts, kind="stable")]
    is_near = can_be_delivered[at]
    waiting, last = at[is_near].tolist(), at[~is_near].tolist()
    return Arrangement(waiting, reserved.tolist(), last, shops.tolist(), is_filler, rules)


def shortlist(shops: Ints, rules: Rules, reserved_at: Ints) -> Ints:
    """Of candidates in order, the LONGEST that leave room for other shops, still in order."""
    tiers = (places_in_groups(shops) >= LONGEST * rules.most_of_a_shop // RUN).astype(np.int8)
    tiers[reserved_at] = -1
    return np.sort(tiers.argsort(kind="stable")[:LONGEST])


@lru_cache(maxsize=1)
def _before() -> Mask:
    return np.tri(LONGEST, k=-1, dtype=bool)
