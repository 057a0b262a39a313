import numpy as np

from recommend.steps import STEP


def steps_of(items, act, time):
    steps = np.zeros(len(items), STEP)
    steps["item"], steps["act"], steps["time"] = items, act, time
    steps["stars"] = steps["polarity"] = np.nan
    return steps
