"""What the recommender makes of one history."""

from functools import cached_property

import numpy as np

from core.arrays import Array, Floats, Ints, Mask
from recommend.ranker.explaining import reasons_for
from recommend.ranker.interests import interests_of
from recommend.ranker.keyed import joined
from recommend.ranker.recommender import Recommender, despite_dislikes, scores_of
from recommend.ranker.shoppers import Candidates
from recommend.ranker.tables import Goods
from recommend.reasons import Reason
from search.neighbours import NO_SCORES, Scores

_SCORED_AT_A_TIME = 2000


class Taste:
    def __init__(
        self, recommender: Recommender, goods: Goods, steps: Array, *, is_returning: bool
    ) -> None:
        self._recommender, self._is_returning = recommender, np.array([is_returning])
        interests = interests_of(steps)
        self._shopper = recommender.shoppers(interests, np.array([len(interests)]), goods)

    @cached_property
    def leads(self) -> Scores:
        """The best of what is on offer and new to the shopper, by ascending id.

        Values are above 0, and about the chance of being next. There are none if nothing in the
        history leads anywhere.
        """
        if not len(self._shopper.interests) or not self.is_led_to.any():
            return NO_SCORES
        return Scores(self._candidates.ids[0], scores_of(self._votes, self._scales)[0])

    @cached_property
    def is_led_to(self) -> Mask:
        """By lead, whether the history leads there. The rest are only selling well."""
        personal = (signal for signal, _ in self._recommender.proposers if signal.is_personal)
        sums = self._candidates.scores(joined(each.proposed(self._shopper) for each in personal))
        return np.asarray((sums[0] > 0) & (self._candidates.ids[0] > 0))

    def of(self, ids: Ints) -> Floats:
        """The same score for any products, seen or not."""
        distinct, places = np.unique(ids.astype(np.intp), return_inverse=True)
        scores = self.leads.at(distinct)
        missing = np.flatnonzero((scores == 0) & (distinct < len(self._shopper.goods.offered)))
        for start in range(0, len(missing), _SCORED_AT_A_TIME):
            at = missing[start : start + _SCORED_AT_A_TIME]
            votes = self._recommender.votes(self._shopper, self._among(distinct[at]))
            scores[at] = scores_of(votes, self._scales)[0]
        return scores[places]

    def against_each_other(self, ids: Ints) -> Floats | None:
        """Scores that order only these, whose ids ascend. Quicker, as no leads are sought."""
        known = ids[ids < len(self._shopper.goods.offered)]
        if not (len(self._shopper.interests) and len(known)):
            return None
        votes = self._recommender.votes(self._shopper, self._among(known))
        scores = scores_of(votes, self._recommender.scales(votes, self._is_returning))[0]
        return Scores(known, scores).at(ids)

    def despite_dislikes(self, ids: Ints) -> Floats | float:
        """The share of a score that each of these distinct products keeps."""
        if not (self._shopper.interests["strength"] < 0).any():
            return 1.0
        known = np.where(ids < len(self._shopper.goods.offered), ids, 0)
        return np.ravel(despite_dislikes(self._shopper, self._among(known)))

    def reasons(self, ids: Ints) -> list[Reason]:
        return reasons_for(self._recommender, self._shopper, self._among(ids))

    @cached_property
    def _candidates(self) -> Candidates:
        return self._among(np.sort(self._recommender.candidates(self._shopper)[0]))

    @cached_property
    def _votes(self) -> Floats:
        return self._recommender.votes(self._shopper, self._candidates)

    @cached_property
    def _scales(self) -> Floats:
        return self._recommender.scales(self._votes, self._is_returning)

    def _among(self, ids: Ints) -> Candidates:
        return Candidates(self._shopper, ids.astype(np.intp)[None])
