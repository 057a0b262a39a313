"""Chosen on validation data, and the same for every store."""

FACTORS = 20
EPOCHS = 20
REGULARISATION = 0.05
NEIGHBOURS = 50
BIAS_SHRINKAGE = 5  # in ratings
TASTE_SHRINKAGE = 1
KNN_SHRINKAGE = 0.15  # in summed similarity
