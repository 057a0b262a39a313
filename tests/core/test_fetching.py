import base64
import gzip
import io
import time
import tracemalloc

import pytest

from core.errors import PassingError, RefusalError
from core.fetching.client import check_address, fetch


def fetched(url, max_bytes=10_000, seconds=20):
    body = io.BytesIO()
    fetch(url, body, max_bytes=max_bytes, seconds=seconds)
    return body.getvalue()


def redirect(web_server, to, path="/moved"):
    return web_server.serve(path, status=302, headers={"Location": to})


def test_a_compressed_file_is_fetched_through_a_redirect(web_server):
    web_server.serve("/feed", gzip.compress(b"sku,price"), headers={"Content-Encoding": "gzip"})
    assert fetched(redirect(web_server, "/feed")) == b"sku,price"


def test_nothing_is_requested_while_fetching_is_off(web_server, settings):
    settings.FETCH_URLS = False
    with pytest.raises(RefusalError, match="MARKETPLACE_FETCH_URLS"):
        fetched(web_server.serve("/feed"))
    assert web_server.paths == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_this_machine_is_not_reached_directly_or_by_a_redirect(web_server, host):
    inside = web_server.url("/inside", host)
    for url in (inside, redirect(web_server, inside)):
        with pytest.raises(RefusalError, match="private network"):
            fetched(url)
    assert web_server.paths == ["/moved"]


def test_proxy_variables_and_netrc_are_ignored(web_server, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login operator password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", web_server.url("", "127.0.0.1"))
    assert fetched(web_server.serve("/feed", "ok")) == b"ok"
    assert web_server.paths == ["/feed"]  # a proxy is sent the whole address
    assert "Authorization" not in web_server.requests[0].headers


def test_a_login_goes_only_to_its_own_host_and_into_no_message(web_server):
    redirect(web_server, web_server.url("/gone", "other.test"))
    with pytest.raises(RefusalError) as refusal:
        fetched(web_server.url("/moved", "ann:s%40fe@shop.test"))
    assert str(refusal.value) == "The server answered 404 (Not Found)."
    assert [each.headers["Authorization"] for each in web_server.requests] == [
        f"Basic {base64.b64encode(b'ann:s@fe').decode()}",
        None,
    ]


def test_the_size_cap_holds_for_plain_and_compressed_answers_in_little_memory(web_server):
    bomb, packed = gzip.compress(bytes(30_000_000)), {"Content-Encoding": "gzip"}
    web_server.serve("/bomb", bomb, headers=packed)
    moved = web_server.serve("/moved", bomb, status=302, headers={**packed, "Location": "/bomb"})
    tracemalloc.start()
    for url in (web_server.serve("/plain", bytes(100_001)), moved):
        with pytest.raises(RefusalError, match="larger than 100,000 bytes"):
            fetched(url, max_bytes=100_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_the_deadline_holds_for_a_server_that_drips_for_ever(web_server, start):
    def drip(handler):
        handler.wfile.write(start)
        while True:
            handler.wfile.write(b"x")
            time.sleep(0.02)

    with pytest.raises(PassingError, match=r"longer than 0\.2 seconds"):
        fetched(web_server.serve("/slow", drip), seconds=0.2)


@pytest.mark.parametrize(
    ("answer", "cause", "is_passing"),
    [
        ({"status": 503}, "503", True),
        ({"status": 403}, "403", False),
        ({"headers": {"Content-Length": 99}}, "broke off", True),
        ({"headers": {"Content-Encoding": "gzip"}}, "damaged", False),
        ({"status": 302, "headers": {"Location": "/page"}}, "more than 5 times", False),
        ({"status": 302, "headers": {"Location": "ftp://shop.test/"}}, "not a web address", False),
        ({"status": 302, "headers": {"Location": "http://["}}, "not a web address", False),
        ({"status": 302, "headers": {"Location": "http://no.invalid/"}}, "No server", True),
    ],
)
def test_a_failure_names_its_cause(web_server, answer, cause, is_passing):
    with pytest.raises(RefusalError, match=cause) as refusal:
        fetched(web_server.serve("/page", "short", **answer))
    assert isinstance(refusal.value, PassingError) == is_passing


@pytest.mark.parametrize(
    "url",
    [
        *("", "shop.test/feed", "ftp://shop.test/", "http://", "http://[", "http://a b.test/"),
        *("http://shop.test:port/", "http://shop.test/\n", "http://shop.test/" + "a" * 2000),
    ],
)
def test_what_is_no_web_address_is_refused(url):
    with pytest.raises(RefusalError, match="address"):
        check_address(url)
