"""Each part of a benchmark gets a process and a throwaway store of its own."""

import importlib
import multiprocessing
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TypeVar
from urllib.parse import urlsplit

import django
import psycopg

from benchmarks.figures import Figure

T = TypeVar("T")

# Each part is a module, then what its `measure` takes. Any other benchmark is one module.
_PARTS: dict[str, list[tuple[str, ...]]] = {
    "import": [("importing",)],
    "checkout": [("cart_pages",), ("checkout",), ("cheapest_cart",)],
    "search": [
        ("search",),
        ("specifications", "flipkart"),
        ("specifications", "laptops1303"),
        ("search_at_scale",),
    ],
    "sentiment": [
        ("sentiment.cascade",),
        ("sentiment.retraining",),
        ("sentiment.aspects",),
        ("sentiment.copies",),
        ("sentiment.inbox",),
        ("sentiment.turning",),
        ("sentiment.grades",),
        ("sentiment.grades_at_scale",),
    ],
    "recommend": [
        ("recommend.next_product", "beauty"),
        ("recommend.next_product", "toys"),
        ("recommend.next_product", "retailrocket"),
        ("recommend.next_product", "beauty", "same-day"),
        ("recommend.next_product", "toys", "same-day"),
        ("recommend.next_product", "beauty", "time-cut"),
        ("recommend.next_product", "toys", "time-cut"),
        ("recommend.new_products", "beauty", "new"),
        ("recommend.new_products", "toys", "new"),
        ("recommend.new_products", "beauty", "unchosen"),
        ("recommend.new_products", "toys", "unchosen"),
        ("recommend.ablations", "toys", "ablations"),
        ("recommend.small_stores",),
        ("recommend.audience",),
        ("recommend.stars",),
        ("recommend.baskets",),
        ("recommend.scale", "1-million"),
        ("recommend.scale", "10-million"),
    ],
}


def parts_of(name: str) -> dict[str, tuple[str, ...]]:
    """Each is named by its arguments, or else by its module."""
    return {
        "-".join(part[1:]) or part[0].rpartition(".")[2]: part
        for part in _PARTS.get(name, [(name,)])
    }


def measure_in_new_stores(name: str, only: Sequence[str] = ()) -> Iterator[Figure]:
    parts = parts_of(name)
    for chosen in only or parts:
        yield from in_store(_measure, *parts[chosen])
        if chosen == "checkout" and (server := os.environ.get("BENCHMARK_DATABASE_URL")):
            with _new_database(server) as address:
                yield from in_store(_measure, "checkout", database=address)


def in_store(
    function: Callable[..., T], *arguments: object, home: str = "", database: str = ""
) -> T:
    """Calls it in a new process. The store is a throwaway one, unless `home` names a folder."""
    with (
        TemporaryDirectory(prefix="marketplace-benchmark-") as throwaway,
        ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _set_up, (home or throwaway, database)
        ) as process,
    ):
        return process.submit(function, *arguments).result()


@contextmanager
def _new_database(server: str) -> Iterator[str]:
    """On that PostgreSQL server. The database that the address names is left as it is."""
    name = f"marketplace_benchmark_{secrets.token_hex(4)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _set_up(home: str, database: str) -> None:
    os.environ.update(
        DJANGO_SETTINGS_MODULE="marketplace.settings",
        MARKETPLACE_HOME=home,
        MARKETPLACE_CURRENCY="USD",
        MARKETPLACE_FETCH_URLS="false",
        MARKETPLACE_HOSTS="testserver",
        MARKETPLACE_RATE_LIMIT="0",
        DATABASE_URL=database,
        REDIS_URL="",
    )
    django.setup()


def _measure(module: str, *arguments: str) -> list[Figure]:
    return list(importlib.import_module(f"benchmarks.{module}").measure(*arguments))
