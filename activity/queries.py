"""What shoppers search for."""

from django.http import HttpRequest


def record_query(request: HttpRequest, query: str, *, results: int) -> None:
    """Call once for a search, not again for its further pages or refinements."""
