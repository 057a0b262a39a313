"""Decides which of a shop's listings are surely, or perhaps, other shops' products."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from catalog.matching.comparing import reasons
from catalog.matching.comparing.codes import is_specific
from catalog.matching.comparing.differences import contradictions, have_other_barcodes
from catalog.matching.comparing.doubts import doubt, is_stand_in
from catalog.matching.comparing.evidence import Evidence
from catalog.matching.comparing.neighbours import Neighbours
from catalog.matching.comparing.profiles import Profile
from catalog.matching.comparing.reasons import gettext_noop
from catalog.matching.comparing.relations import Code, have_sibling_codes

# A pair's confidence is its score, plus this share of its lead over the next best, up to a cap.
LEAD_WEIGHT, LEAD_CAP = 0.5, 6.0
QUEUE_FROM = 0.25
# The larger a shop, the likelier a look-alike. This share of the logarithm of its size, over the
# usual one, raises the queue's bar, by up to a point either way.
SIZE_WEIGHT, USUAL_SIZE = 0.5, 3500
MERGE_FROM = 2.5
# With a smaller lead, another listing fits as well.
CLEAR_LEAD = 1.0
AMBIGUOUS = gettext_noop("Another listing fits as well")


class Verdict(NamedTuple):
    own: Profile
    other: Profile
    confidence: float
    is_by_code: bool
    doubt: str  # empty if they are to be merged


class Store(Protocol):
    def profiles(self, ids: Collection[int]) -> Mapping[int, Profile]: ...

    def rejected(self, ids: Collection[int]) -> Mapping[int, Collection[int]]:
        """By listing, those that the operator has kept apart from it."""

    def partners(self, ids: Collection[int]) -> Mapping[int, Collection[int]]:
        """By listing, those that it was merged with by text or code."""


class Judge:
    """For one batch of one shop's listings. A pair counts only if each is the other's best."""

    def __init__(self, shop_id: int, neighbours: Neighbours, store: Store) -> None:
        self._shop_id, self._neighbours, self._store = shop_id, neighbours, store
        self._profiles: dict[int, Profile] = {}
        self._evidence: dict[tuple[int, int], Evidence] = {}
        # Earlier merges, of a listing that one of this batch fits just as well.
        self.unsettled: list[tuple[int, int]] = []

    def verdicts(self, ids: Sequence[int]) -> list[Verdict]:
        batch = set(ids)
        # A pair that was merged is judged again, even if others have since come nearer.
        partners = self._store.partners(ids)
        near = self._loaded(self._neighbours.near(ids, self._shop_id, inside=False), partners)
        leading = [
            each
            for id_, others in near.items()
            for each in _leading([self.evidence(id_, other) for other in others])
        ]
        others = {pair.other.id for pair, _ in leading}
        merged = self._store.partners(others)
        suitors = self._loaded(
            self._neighbours.near(list(others), self._shop_id, inside=True), merged
        )

        found = []
        for pair, rivals in leading:
            other = pair.other.id
            for id_ in suitors.get(other, set()) - {pair.one.id}:
                if are_rivals(self._profiles[id_], pair.one):
                    rivals.append(rival := self.evidence(id_, other))
                    is_merged = id_ in merged.get(other, ()) and id_ not in batch
                    if is_merged and _unsettles(pair, rival):
                        self.unsettled.append((id_, other))
            # Each must find the other, so that it does not matter which came first.
            if pair.one.id in suitors.get(other, ()) and (
                verdict := _verdict(pair, rivals, self._bar(pair))
            ):
                found.append(verdict)
        return found

    def evidence(self, one: int, other: int) -> Evidence:
        if (one, other) not in self._evidence:
            pair = self._profiles[one], self._profiles[other]
            self._evidence[one, other] = Evidence(*pair, self._neighbours)
        return self._evidence[one, other]

    def _bar(self, pair: Evidence) -> float:
        size = max(self._neighbours.shop_sizes.get(e.shop_id, 1) for e in (pair.one, pair.other))
        return QUEUE_FROM + max(-1, min(1, SIZE_WEIGHT * math.log(size / USUAL_SIZE)))

    def _loaded(self, *candidates: Mapping[int, Collection[int]]) -> dict[int, set[int]]:
        """All of them together, less those that are not public or are kept apart."""
        near = defaultdict[int, set[int]](set)
        for each in candidates:
            for id_, others in each.items():
                near[id_].update(others)
        wanted = set(near).union(*near.values()).difference(self._profiles)
        self._profiles.update(self._store.profiles(wanted))
        rejected = self._store.rejected(near)
        return {
            id_: set(filter(self._profiles.__contains__, others)).difference(rejected.get(id_, ()))
            for id_, others in near.items()
            if id_ in self._profiles
        }


def _rank(pair: Evidence) -> tuple[float, int]:
    return -round(pair.score, 6), pair.one.id + pair.other.id


def _leading(pairs: list[Evidence]) -> Iterator[tuple[Evidence, list[Evidence]]]:
    """Those of a listing's pairs that no rival beats, each with its rivals."""
    pairs.sort(key=_rank)
    for place, pair in enumerate(pairs):
        if pair.score + LEAD_WEIGHT * LEAD_CAP < QUEUE_FROM - 1 and not pair.shared_codes:
            continue
        if not any(are_rivals(pair.other, each.other) for each in pairs[:place]):
            yield pair, [each for each in pairs[place + 1 :] if are_rivals(pair.other, each.other)]


def are_rivals(one: Profile, other: Profile) -> bool:
    """Whether a listing can be the same product as only one of the two."""
    if one.shop_id == other.shop_id:
        return not _are_twins(one, other)
    return (
        bool(contradictions(one, other))
        or have_other_barcodes(one, other)
        or have_sibling_codes(one, other)
    )


def _are_twins(one: Profile, other: Profile) -> bool:
    """One shop's listings of one thing, such as a new and a used one."""
    is_listed_twice = one.conditions.isdisjoint(other.conditions) or one.barcodes & other.barcodes
    return bool(is_listed_twice) and one.codes == other.codes and not contradictions(one, other)


def _unsettles(pair: Evidence, merged: Evidence) -> bool:
    """Whether a new listing fits as well, or shows that its shop's code names a family."""
    if pair.one.fingerprint == merged.one.fingerprint:  # the same thing twice casts no doubt
        return False
    is_family = pair.one.shop_id == merged.one.shop_id and _shares_code(merged, pair)
    return merged.score - pair.score < CLEAR_LEAD or bool(is_family and doubt(merged, [pair]))


def _shares_code(pair: Evidence, rival: Evidence) -> bool:
    """A code that fits a rival too names a family, unless the rival is plainly something else."""
    is_shared = bool(rival.shared_codes & _best_codes(pair))
    return is_shared and not is_stand_in(rival) and not _is_outranked(pair, rival)


def _is_outranked(pair: Evidence, rival: Evidence) -> bool:
    """Whether the rival has a lesser claim to the code, and is not stated to be another variant."""
    is_lesser = rival.code is not Code.SAME or (
        pair.is_stated_by_both and not rival.is_stated_by_both
    )
    ours, theirs = (pair.other, rival.other) if pair.one is rival.one else (pair.one, rival.one)
    return pair.code is Code.SAME and is_lesser and not contradictions(ours, theirs)


def _best_codes(pair: Evidence) -> set[str]:
    return set(filter(is_specific, pair.shared_codes)) or pair.shared_codes


def _verdict(pair: Evidence, rivals: Sequence[Evidence], bar: float) -> Verdict | None:
    if any(_rank(rival) < _rank(pair) for rival in rivals):
        return None
    lead = min((pair.score - rival.score for rival in rivals), default=LEAD_CAP)
    confidence = pair.score + LEAD_WEIGHT * min(lead, LEAD_CAP)
    if confidence < bar:
        return None
    why = doubt(pair, [rival for rival in rivals if _shares_code(pair, rival)])
    if not why and lead < CLEAR_LEAD:
        why = AMBIGUOUS
    if not why and confidence < MERGE_FROM:
        why = reasons.TOO_LITTLE_IN_COMMON
    return Verdict(pair.one, pair.other, confidence, pair.code is Code.SAME, why)
