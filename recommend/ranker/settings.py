from dataclasses import dataclass


@dataclass(frozen=True)
class RecommendSettings:
    """Chosen on validation data, and the same for every store."""

    # Item-to-item tables
    neighbours: int = 50
    sequence_window: int = 8  # b follows a if it comes within this many products of it
    sequence_decay: float = 0.7  # for each product in between
    backward_share: float = 0.3  # what "a follows b" counts for
    trend_half_life_days: float = 20
    lasting_share: float = 0.01  # of an event's weight, which never fades

    # The blend. What follows what counts 1.
    history_decay: float = 0.6  # for each newer product in the shopper's history
    together_weight: float = 1.0
    text_weight: float = 0.8
    text_then_follows_weight: float = 0.5
    follows_then_follows_weight: float = 2.0
    trend_weight: float = 0.03
    stars_weight: float = 0.1  # per predicted star above the shopper's usual
