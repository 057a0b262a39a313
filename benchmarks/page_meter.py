"""Times a shopper's visits. The product and its peer both use it, so it imports only Django."""

import re
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from django.db import connection
from django.test import Client


class Stop(NamedTuple):
    page: str
    subject: str  # a category's path, a query or a SKU


class Visit(NamedTuple):
    cpu_ms: float
    queries: int
    products_shown: int


def visit(client: Client, address: str, product_link: re.Pattern[str]) -> Visit:
    queries = 0

    # Django's debug cursor would slow each query down.
    def counted(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    with connection.execute_wrapper(counted):
        started = time.process_time()
        response = client.get(address)
        spent = time.process_time() - started
    if response.status_code != 200:
        raise RuntimeError(f"{address} answered {response.status_code}.")
    return Visit(1000 * spent, queries, len(set(product_link.findall(response.text))))
