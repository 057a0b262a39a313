"""Each benchmark gets a process and a throwaway store of its own."""

import importlib
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory

import django

from benchmarks.figures import Figure

_MODULES = {"import": "importing"}  # a keyword cannot name a module


def measure_in_new_store(name: str) -> list[Figure]:
    with (
        TemporaryDirectory(prefix="marketplace-benchmark-") as home,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process,
    ):
        return process.submit(_measure, name, home).result()


def _measure(name: str, home: str) -> list[Figure]:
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
    return list(importlib.import_module(f"benchmarks.{_MODULES.get(name, name)}").measure())
