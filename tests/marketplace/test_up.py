"""The whole product as its users meet it: real web server, workers, beat and browser."""

import re
import signal
import socket
import subprocess
import sys
from urllib.request import urlopen

from playwright.sync_api import expect

from marketplace.servers import is_serving
from tests.marketplace.conftest import sign_in_at, wait_for

PASSWORD = "a long pass phrase"
HEADER = "sku,title,price,cost,barcode\n"


def test_from_an_empty_store_to_a_new_shops_offer_on_a_shared_page(installation, page):
    installation.up()
    assert "createsuperuser" in installation.output
    page.goto("/")
    expect(page.get_by_text("Nothing is for sale yet")).to_be_visible()
    assert "synthetic" not in page.content().lower()
    admin = ("createsuperuser", "--noinput", "--email", "Admin@example.com")
    installation.manage(*admin, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    file = installation.folder / "catalog.csv"
    file.write_text(f"{HEADER}1,Steel kettle,19.50,9,4006381333931\n")
    installation.manage("import_catalog", file, "--shop", "old-shop")

    page.goto("/accounts/signup/?next=/seller/")
    page.fill("[name=email]", "owner@example.com")
    page.fill("[name=password1]", PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.get_by_label("Shop name").fill("New Shop")
    page.get_by_role("button", name="Open the shop").click()
    file.write_text(f"{HEADER}k,Kettle in steel,20.00,12,4006381333931\n")
    page.get_by_label("Catalog file").set_input_files(file)
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_role("button", name="Confirm and import").click(timeout=120_000)
    page.get_by_role("link", name="See your offers").click(timeout=120_000)
    expect(page.locator("tbody tr")).to_contain_text("Waiting for approval")

    sign_in_at(page, "admin@example.com", PASSWORD)
    page.goto("/dashboard/shops/")
    page.get_by_role("button", name="Approve New Shop").click()
    page.goto("/dashboard/")
    page.get_by_role("button", name="Train Search and content now").click()
    expect(page.locator("tbody tr", has_text="nightly")).to_have_count(4)
    expect(page.locator("tbody tr", has_text="admin")).to_contain_text("Promoted")

    page.goto("/search/?q=ketle")
    page.get_by_role("link", name="Steel kettle").click()
    expect(page.locator(".offers .price")).to_have_text(["$19.50", "$20.00"])

    sign_in_at(page, "owner@example.com", PASSWORD)
    page.goto("/seller/new-shop/prices/")
    expect(page.locator("tbody tr")).to_contain_text("↓ $19.50")
    assert installation.stop(signal.SIGINT) == 0
    assert "Traceback" not in installation.output


def test_up_restarts_a_dead_child_runs_only_once_and_leaves_nothing_when_killed(installation):
    installation.up()
    second = installation.manage("up", "--port", 0, check=False)
    assert (second.returncode, second.stderr) == (
        1,
        "CommandError: This store is running already.\n",
    )

    (web,) = [each for each in installation.process.children() if "granian" in each.cmdline()]
    web.kill()
    wait_for(lambda: "restarting" in installation.output)
    wait_for(lambda: is_serving(installation.port))
    with urlopen(f"{installation.url}/static/icon.svg") as response:
        assert response.status == 200
    installation.stop(signal.SIGKILL if sys.platform == "linux" else signal.SIGTERM)


def test_a_busy_port_is_refused_in_one_line(installation):
    with socket.create_server(("127.0.0.1", installation.port)):
        done = installation.manage("up", "--port", installation.port, check=False)
    assert done.returncode == 1
    assert re.fullmatch(rf"CommandError: Port {installation.port} cannot be used.*\n", done.stderr)


def test_web_processes_import_no_training_library_and_get_a_key_of_their_own(
    installation, settings
):
    script = (
        "import sys, marketplace.wsgi, marketplace.urls; from django.conf import settings\n"
        "heavy = {'pandas', 'sklearn', 'scipy', 'surprise'} & set(sys.modules)\n"
        "print(settings.DEBUG, settings.SECRET_KEY, *heavy)"
    )
    environment = installation.environment | {"DJANGO_SETTINGS_MODULE": "marketplace.settings"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    key_file = installation.home / "secret-key"
    assert printed.split() == ["False", key_file.read_text()]
    assert key_file.read_text() != settings.SECRET_KEY
    assert key_file.stat().st_mode & 0o077 == 0


def test_exports_are_utf_8_whatever_the_locale(installation):
    file = installation.folder / "catalog.csv"
    file.write_text("sku,title,price\n1,Café,5\n", "utf-8")
    installation.manage("import_catalog", file, "--shop", "a")
    exported = installation.manage("export_catalog", "--shop", "a", PYTHONIOENCODING="ascii")
    assert "Café" in exported.stdout


def test_an_admin_can_be_made_first_and_a_bad_setting_is_named(installation):
    admin = ("createsuperuser", "--noinput", "--email", "admin@example.com")
    assert "created" in installation.manage(*admin, DJANGO_SUPERUSER_PASSWORD=PASSWORD).stdout
    for name, value in (("MARKETPLACE_TIME_ZONE", "Mars"), ("MARKETPLACE_NIGHTLY_HOUR", "25")):
        done = installation.manage("train", check=False, **{name: value})
        assert done.returncode == 1
        assert re.fullmatch(f"{name}={value} is not .*\n", done.stderr)
