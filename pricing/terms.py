from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Terms:
    """An offer as it stands, in minor units, with all that the pricer may know of its rivals."""

    price: int
    cost: int | None
    stock: int | None
    rival_price: int | None
