"""The search box's suggestions, in Chromium."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.needs import need

CATALOG = """sku,title,category,price
1,Steel kettle,Kitchen,30
2,Toaster <img src=x onerror=alert(1)>,Kitchen,20
"""


@pytest.fixture
def page(committing_operator, live_server):
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    need(chromium, "Chromium on the PATH")
    committing_operator.catalog("corner", CATALOG)
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(base_url=live_server.url, viewport={"width": 390, "height": 800})
        page.goto("/")
        yield page
        browser.close()


def test_suggestions_work_by_keyboard_and_pointer(page):
    box = page.get_by_role("combobox", name="Search every shop")
    options = page.get_by_role("listbox").get_by_role("option")
    box.fill("ke")
    expect(options).to_have_text(["kettle", "Steel kettle $30.00"])
    box.press("ArrowUp")
    expect(options.last).to_have_attribute("aria-selected", "true")
    expect(box).to_have_attribute("aria-activedescendant", options.last.get_attribute("id"))
    findings = Axe().run(page).response["violations"]
    assert [each["id"] for each in findings if each["impact"] in ("serious", "critical")] == []

    box.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")
    expect(box).to_have_value("ke")
    box.press("ArrowDown")
    expect(options).to_have_count(2)
    box.press("ArrowDown")
    box.press("Enter")
    page.wait_for_url("**/search/?q=kettle")

    box.fill("steel k")
    expect(options).to_have_count(2)
    box.press("Enter")
    page.wait_for_url("**/search/?q=steel+k")

    box.fill("toa")
    expect(options.last).to_contain_text("<img src=x onerror=alert(1)>")
    options.last.click()
    page.wait_for_url("**/products/**")


def test_a_late_answer_does_not_overwrite_a_newer_one(page):
    # The answer for "ke" arrives, but is kept from the script until that for "toa" shows.
    page.evaluate("""() => {
        const fetchNow = fetch;
        window.fetch = async (url) => {
            const answer = await (await fetchNow(url)).json();
            if (url.endsWith("=ke")) await new Promise((resolve) => (window.release = resolve));
            return { ok: true, json: () => answer };
        };
    }""")
    box = page.get_by_role("combobox", name="Search every shop")
    first = page.get_by_role("listbox").get_by_role("option").first
    box.fill("ke")
    page.wait_for_function("!!window.release")
    box.fill("toa")
    expect(first).to_have_text("toaster")
    page.evaluate("() => { release(); return new Promise((done) => setTimeout(done)); }")
    assert first.text_content() == "toaster"
