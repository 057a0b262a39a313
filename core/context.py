from django.http import HttpRequest

from core.models import Store
from core.store import current_store


def store(request: HttpRequest) -> dict[str, Store]:
    return {"store": current_store.get()}
