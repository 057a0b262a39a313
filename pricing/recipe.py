from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The pricer's settings. Each run records them."""

    # Demand.
    fit_rounds: int = 20
    # How many offers' worth of weight the assumed spread of effects keeps against the observed.
    spread_weight: float = 10.0
    # An offer's usual level follows its later sales: this is the age at which one counts half.
    half_life_days: float = 45.0

    # The least history on which an offer is priced by its demand.
    min_periods: int = 8
    min_units: int = 30
    min_price_range: float = 0.03

    # Q-learning, in steps of one day.
    sweeps: int = 60
    discount: float = 0.99
    step_decay: float = 0.2
    # A price moves only for at least this share of a day's profit.
    min_advantage: float = 0.002

    # Assumptions about the market, which sales files do not reveal.
    days_between_deliveries: float = 7.0
    daily_holding_cost: float = 0.001  # as a share of the price
    rival_move_chance: float = 0.2
    demand_move_chance: float = 0.1
