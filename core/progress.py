from collections.abc import Callable

Progress = Callable[[str], None]


def silent(message: str) -> None:
    """The progress callback for callers that show none."""
