"""The demo store in Chromium, on a phone and on a desktop, with axe watching."""

import re
import signal
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.marketplace.conftest import MANAGE, sign_in_at
from tests.needs import need

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
AXE_OPTIONS = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
SHOP = "/seller/northgate-tech"


@pytest.fixture
def visit(demo_store, browser):
    """Opens a new browser, as a guest or as one of the demo's accounts. No script may fail."""
    errors = []
    with ExitStack() as contexts:

        def visit(who=None, viewport=PHONE, **options):
            context = browser.new_context(base_url=demo_store.url, viewport=viewport, **options)
            page = contexts.enter_context(context).new_page()
            page.on("pageerror", errors.append)
            if who:
                email = f"{who}@example.com"
                sign_in_at(page, email, demo_store.passwords[email])
            return page

        yield visit
    assert not errors
    assert "Traceback" not in demo_store.output


def faults(page, within=None):
    """What axe finds serious or critical, and any sideways scrolling."""
    found = [
        f"{each['id']} at {[node['target'] for node in each['nodes'][:3]]}"
        for each in Axe().run(page, within, AXE_OPTIONS).response["violations"]
        if each["impact"] in ("serious", "critical")
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append("scrolls sideways")
    return [f"{page.url} at {page.viewport_size['width']} px: {each}" for each in found]


def faults_of(page, paths):
    """Of each page: light on a phone, and dark on a desktop."""
    found = []
    for path in paths:
        assert page.goto(path).status == (404 if path == "/missing/" else 200), path
        for size, scheme in ((PHONE, "light"), (DESKTOP, "dark")):
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            found += faults(page)
    return found


def product_ids(page, query):
    answer = page.request.get("/api/v1/search/", params={"q": query, "limit": 24}).json()
    return [each["id"] for each in answer["results"] if each["shop_count"] > 2]


def main_pages(page):
    first, second, *_ = product_ids(page, "laptop")
    return [
        "/",
        "/search/?q=laptop+16gb+under+900",
        f"/products/{first}/",
        f"/products/{product_ids(page, 'sneakers')[0]}/",
        f"/compare/?ids={first},{second}",
        "/shops/",
        "/shops/northgate-tech/",
    ]


def test_the_check_notices_a_faulty_page(visit):
    page = visit()
    page.set_content('<p style="width: 500px; color: #ddd">Faint and too wide</p>')
    found = " ".join(faults(page))
    assert "color-contrast" in found
    assert "scrolls sideways" in found


def test_the_storefront_is_accessible(visit):
    page = visit()
    page.goto("/departments/")
    laptops = page.get_by_role("link", name="Laptops").get_attribute("href")
    others = ["/departments/", "/search/?q=zzqqxx", "/wishlist/", "/ranking/", "/missing/"]
    others += ["/shops/northgate-tech/reviews/", "/shops/northgate-tech/grade/"]
    accounts = ["/accounts/login/", "/accounts/signup/"]
    assert faults_of(page, [*main_pages(page), *others, *accounts]) == []
    page.emulate_media(color_scheme="light")
    page.goto(laptops)
    assert faults(page) == []
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="Filters", exact=True).click()
    assert faults(page, within="#filters") == []


def test_the_seller_area_and_the_account_are_accessible(visit):
    page = visit("owner")
    page.locator(".account-menu summary").click()
    assert faults(page, within=".account-menu") == []
    parts = ["", "products/new/", "uploads/", "prices/", "settings/profile/", "settings/delivery/"]
    parts += ["inbox/", "inbox/trends/", "grade/"]
    assert faults_of(page, ["/accounts/email/", *(f"{SHOP}/{part}" for part in parts)]) == []


def test_the_dashboard_is_accessible(visit):
    parts = [
        "",
        "shops/",
        "listings/",
        "matches/",
        "categories/",
        "searches/",
        "reviews/",
        "grades/",
    ]
    assert faults_of(visit("admin"), [f"/dashboard/{part}" for part in parts]) == []


def test_the_store_reads_from_right_to_left_in_arabic(visit):
    need((MANAGE.parent / "locale/ar").exists(), "the Arabic translation")
    page = visit("owner")
    page.goto("/shops/")
    page.get_by_role("button", name="العربية").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("كل المتاجر")
    found = []
    for path in (*main_pages(page), f"{SHOP}/"):
        page.goto(path)
        assert page.locator(".masthead .logo").bounding_box()["x"] > PHONE["width"] / 3
        found += faults(page)
    assert found == []


def test_the_chosen_appearance_overrides_the_systems(visit):
    page = visit(color_scheme="dark", java_script_enabled=False)
    page.goto("/ranking/")
    backgrounds = []
    for choice in ("Light", "Dark", "Automatic"):
        page.get_by_role("button", name=choice).click()
        expect(page.get_by_role("button", name=choice, pressed=True)).to_be_visible()
        backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert backgrounds[0] != backgrounds[1] == backgrounds[2]
    assert page.url.endswith("/ranking/")


def test_the_demo_has_sizes_price_histories_and_a_shop_that_cannot_deliver(visit):
    page = visit()
    page.goto(f"/products/{product_ids(page, 'sneakers')[-1]}/")
    page.get_by_role("link", name="US 10").click()
    expect(page.get_by_role("heading", name="offers for US 10")).to_be_visible()
    expect(page.locator("#price-history").get_by_role("img")).to_be_visible()
    page.goto("/shops/farshore-traders/")
    page.locator(".card > a").first.click()
    expect(page.locator(".offers > li", has_text="Farshore")).to_contain_text("Does not deliver")


def click(control):
    control.click()


def tab_to_and_press(control):
    """Fails if Tab never reaches the control, or if nothing shows that it has the focus."""
    page, target = control.page, control.element_handle()
    page.wait_for_load_state()
    for _ in range(400):
        if target.evaluate("it => it === document.activeElement"):
            break
        is_ahead = target.evaluate(
            """it => document.activeElement.compareDocumentPosition(it)
                & Node.DOCUMENT_POSITION_FOLLOWING"""
        )
        page.keyboard.press("Tab" if is_ahead else "Shift+Tab")
    else:
        pytest.fail(f"Tab does not reach {control}")
    assert target.evaluate(
        """it => getComputedStyle(it).outlineStyle !== "none"
            || getComputedStyle(it, "::after").outlineStyle !== "none"
            || getComputedStyle(it.parentNode).boxShadow !== "none" """
    )
    if not target.evaluate("it => it.type === 'search'"):
        page.keyboard.press("Space" if target.evaluate("it => it.type === 'checkbox'") else "Enter")


@pytest.mark.parametrize(
    ("use", "options"),
    [
        pytest.param(click, {"viewport": PHONE}, id="phone"),
        pytest.param(click, {"viewport": PHONE, "java_script_enabled": False}, id="no script"),
        pytest.param(tab_to_and_press, {"viewport": DESKTOP}, id="keyboard"),
    ],
)
def test_a_shopper_searches_refines_saves_and_compares(visit, use, options):
    page = visit(**options)
    page.goto("/")
    use(page.locator(".masthead [name=q]"))
    page.keyboard.type("lapptop 16gb")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search/?*")
    titles = page.locator(".found .card > a")
    expect(titles.first).to_contain_text(re.compile("Laptop.*16 GB"))
    expect(page.get_by_role("link", name="exactly what you typed")).to_be_visible()

    if page.viewport_size == PHONE:
        use(page.get_by_role("button", name="Filters", exact=True))
    box = page.locator("#filters [name=brand]").first
    brand = box.locator("..").inner_text().split()[0]
    use(box)
    use(page.get_by_role("button", name="Apply filters"))
    expect(page.get_by_role("link", name=re.compile(f"Remove .*{brand}"))).to_be_visible()
    page.wait_for_load_state()
    assert {title.split()[0] for title in titles.all_inner_texts()} == {brand}

    use(page.locator(".card").nth(1).get_by_role("button", name="Compare"))
    expect(page.get_by_role("link", name="Compare 1 product")).to_be_visible()
    title = titles.first.inner_text()
    use(titles.first)
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    buttons = page.locator(".shortlist-buttons").get_by_role("button")
    use(buttons.first)
    expect(page.get_by_role("link", name="Wish list 1")).to_be_visible()
    use(buttons.last)
    use(page.get_by_role("link", name="Compare 2 products"))
    expect(page.get_by_role("columnheader").get_by_role("link")).to_have_count(2)
    expect(page.get_by_role("rowheader", name="Processor")).to_be_visible()

    use(page.get_by_role("link", name="Wish list 1"))
    expect(page.locator(".card > a").first).to_have_text(title)


def test_the_demo_opens_trained_with_fresh_passwords_and_apart_from_the_store(demo_store, visit):
    passwords = set(demo_store.passwords.values())
    assert len(passwords) == 3
    page = visit("admin", DESKTOP)
    page.goto("/dashboard/")
    expect(page.locator("tbody tr", has_text="nightly").get_by_text("Promoted")).to_have_count(4)
    page = visit("owner", DESKTOP)
    page.goto(f"{SHOP}/prices/")
    expect(page.locator("tbody tr").first).to_contain_text("your past sales")
    page = visit("shopper", DESKTOP)
    expect(page.get_by_role("heading", name="Picked for you")).to_be_visible()
    page.goto("/search/?q=laptop+16gb")
    expect(page.get_by_text("Synthetic demo")).to_be_visible()
    page.locator(".card", has_text="3 shops").first.click()
    expect(page.locator(".offers > li")).to_have_count(3)
    page.wait_for_function("document.querySelector('.product img').naturalWidth > 0")

    assert demo_store.stop(signal.SIGTERM) == 0
    demo_store.up("--demo")
    assert passwords.isdisjoint(demo_store.passwords.values())
    assert len(demo_store.manage("export_reviews").stdout.splitlines()) == 1
