"""The stored form of the pricing model, and reading it back."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from core.arrays import Array, Ints
from pricing.demand.curves import FIXED_TERMS, Demand
from pricing.demand.drivers import MAX_DRIVERS, Driver
from pricing.policy.plans import Obstacle, Plan, Planned
from runs.live import LiveModel
from runs.registry import Fitted

NAME = "pricing"

_PER_OFFER = ("offer_ids", "base", "noise_variance", "elasticity_error", "slopes_down")
_PER_TERM = ("effects", "centres")


def as_fitted(batches: Sequence[Planned]) -> Fitted:
    demands = [batch.demand for batch in batches]
    arrays = {
        **{name: [getattr(each, name) for each in demands] for name in _PER_OFFER},
        **{name: [_widened(getattr(each, name)) for each in demands] for name in _PER_TERM},
        "batch": [np.full(len(each.offer_ids), number) for number, each in enumerate(demands)],
        "obstacles": [batch.obstacles for batch in batches],
        "records": [batch.records for batch in batches],
        "policies": [batch.policies for batch in batches],
    }
    facts = [
        {"period_days": each.period_days, "drivers": list(map(asdict, each.drivers))}
        for each in demands
    ]
    joined = {name: np.concatenate(parts) for name, parts in arrays.items()}
    return Fitted(joined, {"batches": facts})


def _widened(by_term: Array) -> Array:
    return np.pad(by_term, [(0, 0), (0, FIXED_TERMS + MAX_DRIVERS - by_term.shape[1])])


class PricingModel:
    def __init__(self, fitted: Fitted) -> None:
        self._arrays = fitted.arrays
        self._batches = fitted.facts["batches"]
        self._obstacles = fitted.arrays["obstacles"]
        self._records, self._policies = fitted.arrays["records"], fitted.arrays["policies"]
        self._rows = _positions(fitted.arrays["offer_ids"])
        self._plan_rows = _positions(self._records["offer_id"])

    def plan(self, offer_id: int) -> Plan | Obstacle:
        if (row := self._plan_rows.get(offer_id)) is not None:
            return Plan(*self._records[row].item(), self._policies[row])  # type: ignore[call-arg]
        row = self._rows.get(offer_id)
        return Obstacle.FEW_SALES if row is None else Obstacle(self._obstacles[row])

    def demand(self, offer_id: int) -> Demand | None:
        """The curves that were fitted together with this offer's."""
        if (row := self._rows.get(offer_id)) is None:
            return None
        batch = self._arrays["batch"][row]
        rows, facts = self._arrays["batch"] == batch, self._batches[batch]
        drivers = tuple(Driver(**each) for each in facts["drivers"])
        return Demand(
            period_days=facts["period_days"],
            drivers=drivers,
            **{name: self._arrays[name][rows] for name in _PER_OFFER},
            **{name: self._arrays[name][rows, : FIXED_TERMS + len(drivers)] for name in _PER_TERM},
        )


def _positions(ids: Ints) -> dict[int, int]:
    return {id_: position for position, id_ in enumerate(ids.tolist())}


live_pricing = LiveModel(NAME, PricingModel)
