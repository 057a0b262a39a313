from typing import Any

# Buying again is about as good as five stars with kind words. A return may only be the wrong size.
REPEAT_POLARITY = 0.8
RETURN_POLARITY = -0.6

USUAL_POLARITY = 0.4
_PRIOR_OPINIONS = 3


def steady_polarity(polarity_sum: Any, opinions: Any) -> Any:
    """The mean, with a few mildly good opinions added, so that one review moves it little."""
    return (polarity_sum + _PRIOR_OPINIONS * USUAL_POLARITY) / (opinions + _PRIOR_OPINIONS)
