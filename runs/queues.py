"""Each queue has its own worker, so that an upload never waits behind training."""

QUICK = "quick"
TRAINING = "training"

TICK_SECONDS = 60
