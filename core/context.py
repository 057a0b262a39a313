from typing import Any

from django.http import HttpRequest

from core.origin import origin_of
from core.store import current_store


def store(request: HttpRequest) -> dict[str, Any]:
    return {"store": current_store.get(), "origin": lambda: origin_of(request)}
