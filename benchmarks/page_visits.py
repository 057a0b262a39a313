"""python -m benchmarks.page_visits FILE [CUSTOMER]: a new web process serves the addresses in FILE.

Prints each visit, with how many of its queries the process makes only once a second.
"""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import django
from django.contrib.auth import get_user_model
from django.db import connection
from django.test import Client

from benchmarks.page_meter import visit
from core.refreshing import Refreshing
from marketplace.runtime import prepare_process

_PRODUCT_LINK = re.compile(r'href="/products/(\d+)/')


class _Refreshes:
    """Counts the queries made inside `Refreshing.get`."""

    def __init__(self) -> None:
        self.queries = 0
        self._depth = 0

    def around(self, get: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def watched(value: Any) -> Any:
            self._depth += 1
            try:
                return get(value)
            finally:
                self._depth -= 1

        return watched

    def __call__(self, execute: Callable[..., Any], *arguments: Any) -> Any:
        self.queries += self._depth > 0
        return execute(*arguments)


def main(file: str, customer: str = "") -> None:
    prepare_process()
    refreshes, visits = _Refreshes(), []
    with mock.patch.object(Refreshing, "get", refreshes.around(Refreshing.get)):
        django.setup()
        client = Client()
        if customer:
            client.force_login(get_user_model().objects.get(reference=customer))
        with connection.execute_wrapper(refreshes):
            for address in json.loads(Path(file).read_text()):
                refreshes.queries = 0
                visits.append((visit(client, address, _PRODUCT_LINK), refreshes.queries))
    print(json.dumps(visits))


if __name__ == "__main__":
    main(*sys.argv[1:])
