import random


def made_up_price(key: str, usual: float) -> float:
    """A price near `usual`, always the same for the same key."""
    return max(1, round(usual * random.Random(key).lognormvariate(0, 0.6))) - 0.01
