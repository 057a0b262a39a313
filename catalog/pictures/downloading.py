"""Fetches many pictures side by side, gently for each host. It never touches the database."""

import io
import random
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from catalog.pictures.storing import MAX_BYTES, store_picture
from core.errors import PassingError, RefusalError
from core.sentences import in_english

AT_ONCE = 8
AT_ONCE_PER_HOST = 2
SECONDS_PER_PICTURE = 20
# After so many passing failures in a row, a host is left alone for the rest of the turn.
PATIENCE = 5

_decoding = threading.Lock()  # one large picture can take hundreds of megabytes


@dataclass
class _Host:
    waiting: deque[str] = field(default_factory=deque)
    failures: list[PassingError] = field(default_factory=list)


def download(addresses: Iterable[str], *, seconds: float) -> dict[str, str | RefusalError]:
    """The stored picture's name, or the refusal, for each address that was reached in time."""
    hosts: dict[str, _Host] = defaultdict(_Host)
    for address in addresses:
        hosts[_host_name(address)].waiting.append(address)
    results: dict[str, str | RefusalError] = {}
    end = time.monotonic() + seconds

    def work_through(host: _Host) -> None:
        while time.monotonic() < end:
            try:
                address = host.waiting.popleft()
            except IndexError:
                return
            failures = host.failures
            result = failures[-1] if len(failures) >= PATIENCE else _download_one(address)
            results[address] = result
            if isinstance(result, PassingError):
                failures.append(result)
            else:
                host.failures = []

    # Shuffled, so that slow hosts do not take the first places in every turn.
    lanes = random.sample(list(hosts.values()), len(hosts)) * AT_ONCE_PER_HOST
    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(work_through, lanes))
    return results


def _host_name(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _download_one(address: str) -> str | RefusalError:
    from core.fetching.client import fetch

    body = io.BytesIO()
    url = f"https:{address}" if address.startswith("//") else address
    try:
        with in_english():
            fetch(url, body, max_bytes=MAX_BYTES, seconds=SECONDS_PER_PICTURE)
            with _decoding:
                return store_picture(body.getvalue())
    except RefusalError as refusal:
        return type(refusal)(str(refusal))  # without its traceback, which holds the body
