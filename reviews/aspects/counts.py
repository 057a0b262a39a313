"""The keys of `Summary.counts`. Counts of several listings add up key by key."""

WRITTEN = "written"
JUDGED_BY_WORDS = "without stars"


def with_stars(stars: int) -> str:
    return f"stars {stars}"


def with_sentiment(sentiment: int) -> str:
    return f"sentiment {sentiment}"


def with_mention(aspect: int, sentiment: int) -> str:
    return f"aspect {aspect} {sentiment}"
