"""A guest's suggestions in Chromium: they follow a click, and can be turned down."""

import pytest
from playwright.sync_api import expect

from tests.marketplace.conftest import installed_in
from tests.marketplace.test_journeys import DESKTOP, PHONE, faults, faults_of

STYLES = ("Alpine", "Birch", "Copper", "Delta", "Ember", "Fjord")
KINDS = ("electric kettle", "camping tent", "desk lamp", "yoga mat")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with installed_in(folder := tmp_path_factory.mktemp("suggestions")) as installed:
        for shop, styles in (("north", STYLES[:3]), ("south", STYLES[3:])):
            rows = [f"{s}{k},{s} {k},20,{k}" for s in styles for k in KINDS]
            (path := folder / "catalog.csv").write_text(
                "\n".join(["sku,title,price,category", *rows])
            )
            installed.manage("import_catalog", path, "--shop", shop)
        installed.manage("train", "search")
        installed.up()
        yield installed


@pytest.fixture
def after_a_click(store, browser):
    """A new guest's home page, once they have opened one tent."""
    errors, contexts = [], []

    def after_a_click(**options):
        contexts.append(browser.new_context(base_url=store.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.goto("/")
        expect(page.get_by_role("heading", name="Picked for you")).to_have_count(0)
        page.locator(".card > a", has_text="camping tent").first.click()
        opened = page.get_by_role("heading", level=1, name="camping tent").inner_text()
        page.goto("/")
        expect(page.get_by_role("heading", name="Picked for you")).to_be_visible()
        expect(page.locator("#for-you .reason").first).to_contain_text(opened)
        expect(page.locator("#viewed .card > a")).to_have_text([opened])
        return page

    yield after_a_click
    for context in contexts:
        context.close()
    assert not errors
    assert "Traceback" not in store.output


def suggested(page):
    return [
        each["title"] for each in page.request.get("/api/v1/recommendations/").json()["results"]
    ]


def test_by_keyboard_a_card_gives_way_to_an_undo_in_place(after_a_click):
    page = after_a_click(viewport=PHONE)
    card = page.locator("#for-you .card").first
    title, size = card.get_by_role("link").inner_text(), card.bounding_box()["height"]
    assert "camping tent" in title
    button = card.get_by_role("button", name="Not interested")
    button.press("Enter")
    expect(card.get_by_role("button", name="Undo")).to_be_focused()
    expect(card.get_by_role("link")).to_have_count(0)
    assert card.bounding_box()["height"] == size
    assert title not in suggested(page)
    assert faults(page) == []

    page.keyboard.press("Enter")
    expect(button).to_be_focused()
    assert title in suggested(page)


def test_without_javascript_the_page_comes_back_with_an_undo(after_a_click):
    page = after_a_click(viewport=DESKTOP, java_script_enabled=False)
    title = page.locator("#for-you .card > a").first.inner_text()
    page.get_by_role("button", name="Not interested").first.click()
    expect(page.get_by_text("will no longer be suggested")).to_be_visible()
    expect(page.get_by_role("link", name=title)).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("link", name=title)).to_be_visible()


def test_when_the_script_is_refused_the_button_still_works(after_a_click):
    page = after_a_click()
    page.route("**/api/v1/hidden/", lambda route: route.fulfill(status=503))
    title = page.locator("#for-you .card > a").first.inner_text()
    page.get_by_role("button", name="Not interested").first.click()
    expect(page.get_by_role("status").get_by_text("will no longer be suggested")).to_be_visible()
    assert title not in suggested(page)


def test_the_lists_are_accessible(after_a_click):
    paths = ["/", "/for-you/", "/trending/", "/buy-again/", "/search/?q=lamp"]
    assert faults_of(after_a_click(), paths) == []
