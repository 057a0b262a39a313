"""Requests to addresses that users supply: public hosts only, with a size cap and a deadline."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import IO, Any
from urllib.parse import unquote_to_bytes, urlsplit

import requests
import urllib3
from django.conf import settings
from django.utils.translation import gettext
from requests_hardened.ip_filter import InvalidIPAddress
from requests_hardened.ip_filter_adapter import IPFilterAdapter

from core.errors import PassingError, RefusalError
from core.fetching import refusals
from core.fetching.addresses import without_login
from core.locales import number
from core.sentences import fill

MAX_ADDRESS_LENGTH = 2000
MAX_REDIRECTS = 5
_CONNECT_SECONDS = 10
_PASSING_STATUSES = {408, 425, 429, *range(500, 600)}


def check_address(url: str) -> None:
    """Refuse what cannot be a web address. Nothing is looked up or requested."""
    if len(url) > MAX_ADDRESS_LENGTH:
        raise RefusalError(fill(gettext(refusals.TOO_LONG), most=MAX_ADDRESS_LENGTH))
    if not url.lower().startswith(("http://", "https://")):
        raise RefusalError(gettext("The address must start with https:// or http://."))
    try:
        requests.Request("GET", without_login(url)).prepare()
        is_valid = url.isprintable() and bool(urlsplit(url).hostname) and urlsplit(url).port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise RefusalError(gettext("The address is not a valid web address."))


def fetch(url: str, into: IO[bytes], *, max_bytes: int, seconds: float) -> None:
    """Write the body to `into`. After a refusal, `into` may hold a part of it."""
    if not settings.FETCH_URLS:
        raise RefusalError(
            gettext("This store fetches no addresses: MARKETPLACE_FETCH_URLS is false.")
        )
    check_address(url)
    too_slow = PassingError(fill(gettext(refusals.TOO_SLOW), seconds=number(seconds, "0.###")))
    with _Deadline(seconds) as deadline:
        try:
            with _response(url, deadline) as response:
                _check_status(response.status_code)
                _copy(response, into, max_bytes)
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            # Not chained: the library's own message may quote the address.
            raise too_slow if deadline.has_passed else _refusal(error) from None
        if deadline.has_passed:  # a body of no stated length just seems to end
            raise too_slow


class _Deadline:
    """Cuts the connections when time is up. A timeout alone starts anew with each byte."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.has_passed = False
        self._sockets: list[socket.socket] = []
        self._timer = threading.Timer(seconds, self._cut)

    def __enter__(self) -> "_Deadline":
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        self._timer.join()
        for each in self._sockets:
            each.close()

    def watch(self, connected: socket.socket) -> socket.socket:
        self._sockets.append(connected.dup())  # TLS takes the original over
        if self.has_passed:
            self._cut()
        return connected

    def _cut(self) -> None:
        self.has_passed = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)


class _WatchedAdapter(IPFilterAdapter):  # type: ignore[misc]
    def __init__(self, scheme: str, deadline: _Deadline) -> None:
        super().__init__(is_https_proto=scheme == "https")
        self._deadline = deadline

    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        watch = self._deadline.watch

        class WatchedConnection(type(pool).ConnectionCls):  # type: ignore[misc]
            def _new_conn(self) -> socket.socket:
                return watch(super()._new_conn())

        pool.ConnectionCls = WatchedConnection
        return pool


@contextmanager
def _response(url: str, deadline: _Deadline) -> Iterator[requests.Response]:
    parts = urlsplit(url)
    login = (unquote_to_bytes(parts.username or ""), unquote_to_bytes(parts.password or ""))
    with requests.Session() as session:
        session.trust_env = False  # no proxy variables, no .netrc
        session.max_redirects = MAX_REDIRECTS
        for scheme in ("http", "https"):
            session.mount(f"{scheme}://", _WatchedAdapter(scheme, deadline))
        with session.get(
            without_login(url),
            auth=login if any(login) else None,  # type: ignore[arg-type]
            headers={"User-Agent": "Marketplace/1 (fetches a shop's own feed and pictures)"},
            timeout=(min(_CONNECT_SECONDS, deadline.seconds), deadline.seconds + 1),
            stream=True,
            hooks={"response": _drop_redirects_body},
        ) as response:
            yield response


def _drop_redirects_body(response: requests.Response, **_: Any) -> None:
    if response.is_redirect:  # requests would read all of it into memory
        response.close()


def _check_status(status: int) -> None:
    if status != HTTPStatus.OK:
        phrase = next((f" ({each.phrase})" for each in HTTPStatus if each == status), "")
        kind = PassingError if status in _PASSING_STATUSES else RefusalError
        raise kind(fill(gettext(refusals.ANSWERED), status=f"{status}{phrase}"))


def _copy(response: requests.Response, into: IO[bytes], max_bytes: int) -> None:
    if (response.raw.length_remaining or 0) > max_bytes:
        raise _too_large(max_bytes)
    size = 0
    for chunk in response.iter_content(2**16):  # decompressed, a chunk at a time
        size += len(chunk)
        if size > max_bytes:
            raise _too_large(max_bytes)
        into.write(chunk)


def _too_large(max_bytes: int) -> RefusalError:
    if max_bytes < 2**20:
        return RefusalError(fill(gettext(refusals.TOO_MANY_BYTES), most=max_bytes))
    return RefusalError(fill(gettext(refusals.TOO_MANY_MEGABYTES), most=round(max_bytes / 2**20)))


def _refusal(error: Exception) -> RefusalError:
    match error:
        case InvalidIPAddress():
            return RefusalError(
                gettext("The address leads to a private network, not to the public web.")
            )
        case requests.TooManyRedirects():
            return RefusalError(fill(gettext(refusals.TOO_MANY_REDIRECTS), most=MAX_REDIRECTS))
        case requests.exceptions.SSLError():
            return RefusalError(gettext("The server's certificate or its encryption is not valid."))
        case requests.exceptions.ContentDecodingError():
            return RefusalError(gettext("The server's compressed answer is damaged."))
        case requests.exceptions.ChunkedEncodingError():
            return PassingError(gettext("The server broke off before the end of the file."))
        case ValueError():
            return RefusalError(
                gettext("The address, or one that it redirects to, is not a web address.")
            )
        case requests.ConnectionError() if isinstance(error.__cause__, socket.gaierror):
            return PassingError(gettext("No server of that name was found."))
    return PassingError(gettext("The server could not be reached."))
