"""Each part of a benchmark gets a process and a throwaway store of its own."""

import importlib
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory

import django

from benchmarks.figures import Figure

# Each part is a module, then what its `measure` takes. Any other benchmark is one module.
_PARTS: dict[str, list[tuple[str, ...]]] = {
    "import": [("importing",)],
    "search": [
        ("search",),
        ("specifications", "flipkart"),
        ("specifications", "laptops1303"),
        ("search_at_scale",),
    ],
}


def measure_in_new_stores(name: str) -> list[Figure]:
    return [
        figure for part in _PARTS.get(name, [(name,)]) for figure in measure_in_new_store(*part)
    ]


def measure_in_new_store(module: str, *arguments: str) -> list[Figure]:
    with (
        TemporaryDirectory(prefix="marketplace-benchmark-") as home,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process,
    ):
        return process.submit(_measure, home, module, *arguments).result()


def _measure(home: str, module: str, *arguments: str) -> list[Figure]:
    os.environ.update(
        DJANGO_SETTINGS_MODULE="marketplace.settings",
        MARKETPLACE_HOME=home,
        MARKETPLACE_CURRENCY="USD",
        MARKETPLACE_FETCH_URLS="false",
        MARKETPLACE_HOSTS="testserver",
        MARKETPLACE_RATE_LIMIT="0",
        DATABASE_URL="",
        REDIS_URL="",
    )
    django.setup()
    return list(importlib.import_module(f"benchmarks.{module}").measure(*arguments))
