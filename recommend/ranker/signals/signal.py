"""What a signal is. To add one, write a subclass and list it in `__init__.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.arrays import Array, Floats
from recommend.ranker.shoppers import Candidates, Shoppers
from recommend.reasons import Why
from search.neighbours import NO_SCORES, Scores, SparseRows

if TYPE_CHECKING:
    from recommend.ranker.past import Past


@dataclass(frozen=True)
class Signal:
    name: str
    weight: float = 0  # in the blend, until that is tuned. With 0, only the network reads it.

    # Whether what it proposes comes from the history, and is not the same for everyone.
    is_personal = True

    def fit(self, past: "Past") -> dict[str, Array]:
        """The arrays that it will find in `shoppers.tables`."""
        return {}

    def propose(self, shoppers: Shoppers) -> Scores:
        """Candidates, by key. A key may come more than once."""
        return NO_SCORES

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        """By shopper, feature and candidate; none below 0. The blend weighs the first feature."""
        return candidates.scores(self.proposed(shoppers))[:, None]

    def proposed(self, shoppers: Shoppers) -> Scores:
        return shoppers.once(self.name, lambda: self.propose(shoppers))

    def described(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        return candidates.once(self.name, lambda: self.describe(shoppers, candidates))


@dataclass(frozen=True)
class Linked(Signal):
    """An item-to-item table, read from each product of the history."""

    why: Why = Why.ALSO_CHOSEN
    table: Callable[["Past"], SparseRows] | None = None

    def fit(self, past: "Past") -> dict[str, Array]:
        return self.table(past).arrays(self.name) if self.table else {}

    def propose(self, shoppers: Shoppers) -> Scores:
        return shoppers.links(self.name).weighted(shoppers.tuned_recency.ravel())

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        return shoppers.views @ self.affinities(shoppers, candidates)

    def affinities(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        return candidates.affinities(shoppers.links(self.name), shoppers.items.shape[1])
