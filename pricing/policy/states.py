"""The pricer's states. Prices are multiples of those at the time of training."""

import numpy as np

STEP_PERCENT = 5
STEP = STEP_PERCENT / 100

PRICE_LEVELS = 1 + STEP * np.arange(-4, 5)
RIVAL_LEVELS = 1 + STEP * np.arange(-2, 3)
DEMAND_LEVELS = np.array([0.6, 1.0, 1.5])
# Stock is counted in lots, whose size suits the offer.
FULL_SHELF = 20

# The axes of a policy, which holds a move for each state.
SHAPE = (len(PRICE_LEVELS), len(RIVAL_LEVELS), len(DEMAND_LEVELS), FULL_SHELF + 1)
DOWN, HOLD, UP = -1, 0, 1
