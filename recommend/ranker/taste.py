"""What the recommender makes of one history."""

import numpy as np

from core.arrays import Floats, Ints, look_up
from recommend.ranker.recommender import Recommender
from recommend.reasons import Reason, Why
from recommend.steps import History
from search.neighbours import Scores, SparseRows


class Taste:
    def __init__(self, recommender: Recommender, similar: SparseRows, history: History) -> None:
        self._recommender, self._history, self._similar = recommender, history, similar
        self._all = recommender.leads(history, similar)
        ids = self._all.ids[~np.isin(self._all.ids, history.seen)]
        # The best few hundred products that are new to the shopper, by ascending id. Empty if
        # the history leads nowhere. Values are above 0, in proportion to the chance of being next.
        best = Scores(ids, self.of(ids)).best(300)
        self.leads = Scores(np.sort(best.ids), best.values[np.argsort(best.ids)])

    def of(self, ids: Ints) -> Floats:
        """The same score for any products, seen or not."""
        return self._recommender.scores(self._history, self._all, ids)

    def reasons(self, ids: Ints) -> list[Reason]:
        found: dict[int, Reason] = {}
        tables = (Why.SIMILAR, self._similar), (Why.ALSO_CHOSEN, self._recommender.together)
        for source in self._history.seen[-10:].tolist():
            for why, table in tables:
                found |= dict.fromkeys(table.row(source).ids.tolist(), Reason(why, source))
        trend = look_up(self._recommender.trend, ids)
        return [
            found.get(id_, Reason(Why.POPULAR if its else Why.DISCOVER))
            for id_, its in zip(ids.tolist(), trend, strict=True)
        ]
