"""Buying from two shops in Chromium on a phone: with axe watching, and without JavaScript."""

import re

import pytest
from playwright.sync_api import expect

from tests.marketplace.conftest import installed_in
from tests.marketplace.test_journeys import PHONE, faults, faults_of

RULES = """
from shops.models import Shop
rules = ("Post", 500, []), ("Post", 900, ["967*"]), ("Express", 1500, [])
for shop in Shop.objects.all():
    for name, charge, postcodes in rules:
        shop.delivery_rules.create(
            name=name, per_order=charge, postcodes=postcodes, min_days=1, max_days=3
        )
"""
TYPED = {
    "E-mail address": "ada@example.com",
    "Full name": "Ada Lovelace",
    "Phone number": "202 555 0100",
    "Street and number": "1 Main St",
    "Town": "Aiea",
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with installed_in(tmp_path_factory.mktemp("buying")) as store:
        store.up()
        for shop, row in (("pottery", "1,Blue mug,10,50"), ("stationer", "1,Ink pen,4,50")):
            (file := store.folder / "catalog.csv").write_text(f"sku,title,price,stock\n{row}\n")
            store.manage("import_catalog", file, "--shop", shop)
        store.manage("shell", "-c", RULES)
        yield store
        assert "Traceback" not in store.output


@pytest.fixture
def at_checkout(store, browser):
    """A guest with a mug and a pen, who has typed all but the postcode."""
    contexts, errors = [], []

    def at_checkout(**options):
        contexts.append(browser.new_context(base_url=store.url, viewport=PHONE, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        for query in ("mug", "pen"):
            found = page.request.get("/api/v1/search/", params={"q": query}).json()["results"]
            page.goto(found[0]["url"])
            with page.expect_response("**/cart/add/"):
                page.get_by_role("button", name="Add to cart").first.click()
            page.wait_for_load_state()
        page.goto("/cart/")
        page.locator('main a[href="/checkout/"]').first.click()
        for label, value in TYPED.items():
            page.get_by_label(label, exact=True).fill(value)
        expect(page.locator("#total")).to_contain_text("$24.00")
        return page

    yield at_checkout
    for context in contexts:
        context.close()
    assert not errors


def test_the_total_follows_the_address_and_one_click_orders(at_checkout):
    page = at_checkout()
    page.clock.install()
    page.get_by_label("Postcode").fill("96701")
    expect(page.locator("#total")).to_contain_text("$32.00")
    page.get_by_role("radio", name="Express").first.check()
    expect(page.locator("#total")).to_contain_text("$38.00")
    expect(page.get_by_role("radio", name="Express").first).to_be_focused()
    assert faults(page) == []

    page.clock.fast_forward(2000)
    page.get_by_role("button", name="Place the order").dblclick()
    expect(page.get_by_role("heading", name="Thank you for your order")).to_be_visible()
    expect(page.locator(".with-aside > :last-child")).to_contain_text("$38.00")
    order = page.url
    cancel = page.get_by_role("link", name="Cancel these items").first.get_attribute("href")
    assert faults_of(page, [order, cancel, "/orders/find/", "/orders/"]) == []
    expect(page.get_by_role("link", name=re.compile("^Order "))).to_have_count(1)


def test_a_total_that_changes_under_the_finger_is_not_charged(at_checkout):
    page = at_checkout()
    page.evaluate("performance.now = () => 0")
    page.get_by_label("Postcode").fill("96701")
    expect(page.locator("#total")).to_contain_text("$32.00")
    page.get_by_role("button", name="Place the order").click()
    expect(page.locator("#notice")).to_contain_text("The total was $24.00, and is now $32.00.")
    expect(page.locator("#notice")).to_be_focused()
    assert faults(page) == []


def test_buying_and_cancelling_need_no_javascript(at_checkout):
    page = at_checkout(java_script_enabled=False)
    page.get_by_label("Postcode").fill("96701")
    page.get_by_role("button", name="Place the order").click()
    expect(page.locator("#notice")).to_contain_text("was $5.00, and is now $9.00")
    page.get_by_role("radio", name="Express").first.check()
    page.get_by_label("Town").press("Enter")  # updates, and does not order
    expect(page.locator("#total")).to_contain_text("$38.00")
    page.get_by_role("button", name="Place the order").click()
    page.get_by_role("link", name="Cancel these items").first.click()
    page.get_by_role("button", name="Cancel these items").click()
    expect(page.locator(".part .tag")).to_have_text(["Cancelled", "Waiting for the shop"])
