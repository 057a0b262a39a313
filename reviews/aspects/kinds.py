from enum import IntEnum


class Aspect(IntEnum):
    QUALITY = 0
    PRICE = 1
    DISCOUNTS = 2
    FRESHNESS = 3  # or age
    DELIVERY = 4
    SERVICE = 5
