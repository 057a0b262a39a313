"""Chosen on validation data, and the same for every store."""

# A shopper's own ratings.
NEWEST_RATINGS = 50  # that a prediction heeds
RECENCY_DECAY = 0.6  # for each newer rating
LASTING_SHARE = 0.3  # of an old rating's weight
LENIENCY_SHRINKAGE = 3.5  # in ratings
CEILING = 6.0  # in stars: the nearer a shopper's usual rating is to it, the less items differ

# An item's bias.
BIAS_SHRINKAGE = 6.0  # in ratings, each assumed to follow its neighbours' biases
NEIGHBOURS_PRIOR = 2.0  # above 1, as those biases are shrunk already
PRIOR_SHRINKAGE = 0.5  # in summed similarity

# The SVD.
AUDIENCE_FACTORS = 32  # of who rated what
AUDIENCE_SCALE = 0.3  # in stars
AUDIENCE_ROUNDS = 3
OPINION_FACTORS = 4  # of the stars that they gave
OPINION_SHRINKAGE = 6.0
OPINION_ROUNDS = 16

# The KNN.
NEIGHBOURS = 50
AGREEMENT = 0.7  # the weight of a star's surprise, beside 1 for having rated the item
KNN_SHRINKAGE = 0.3  # in summed similarity
