"""Real stores, started with `manage.py up` on loopback, and a real browser."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.needs import need

MANAGE = Path(__file__).resolve().parents[2] / "manage.py"
PATIENCE_SECONDS = 180


def wait_for(condition, explain=str):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.2)
    return result


def sign_in_at(page, email, password):
    page.context.clear_cookies()
    page.goto("/accounts/login/")
    page.fill("[name=login]", email)
    page.fill("[name=password]", password)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(".account-menu")).to_be_visible()


class Installation:
    def __init__(self, folder, database_url):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = folder
        self.home = folder / "home"
        self.environment = {
            **os.environ,
            "MARKETPLACE_HOME": str(self.home),
            "DATABASE_URL": database_url,
            "MARKETPLACE_NIGHTLY_HOUR": str((time.gmtime().tm_hour + 12) % 24),  # not mid-test
        }
        self.process = None

    def manage(self, *arguments, check=True, **environment):
        done = subprocess.run(
            [sys.executable, MANAGE, *map(str, arguments)],
            env=self.environment | environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def up(self, *arguments):
        with (self.folder / "up.log").open("w") as log:
            command = [sys.executable, MANAGE, "up", "--port", str(self.port), *arguments]
            self.process = psutil.Popen(command, env=self.environment, stdout=log, stderr=log)
        wait_for(lambda: "Ctrl-C" in self.output or self.process.poll() is not None)
        assert self.url in self.output

    @property
    def output(self):
        return (self.folder / "up.log").read_text()

    @property
    def passwords(self):
        """Of the demo's accounts, by e-mail address."""
        return dict(re.findall(r"(\S+@example\.com) +(\S+)", self.output))

    def stop(self, signal):
        """Sends the signal to `up` alone, and waits until none of its processes is left."""
        family = self.process.children(recursive=True)
        self.process.send_signal(signal)
        status = self.process.wait(PATIENCE_SECONDS)
        wait_for(lambda: not any(map(_is_alive, family)), lambda: family)
        return status


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def _own_database():
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        yield ""
        return
    name = f"test_up_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def installed_in(folder):
    with _own_database() as database_url:
        yield (installed := Installation(folder, database_url))
        if installed.process and installed.process.poll() is None:
            for process in (*installed.process.children(recursive=True), installed.process):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


@pytest.fixture
def installation(tmp_path):
    with installed_in(tmp_path) as installed:
        yield installed


@pytest.fixture(scope="module")
def demo_store(tmp_path_factory):
    """Running, and shared by a module's tests, as its first start takes most of a minute."""
    with installed_in(tmp_path_factory.mktemp("demo")) as installed:
        installed.up("--demo")
        yield installed


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    need(chromium, "Chromium on the PATH")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser, installation):
    with browser.new_context(base_url=installation.url) as context:
        yield context.new_page()
