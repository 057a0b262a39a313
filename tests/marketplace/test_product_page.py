"""The product page on a phone, in a real browser."""

from PIL import Image
from playwright.sync_api import expect

SPILLING = """[...document.querySelectorAll(".offer")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).length"""


def test_the_gallery_the_save_button_and_a_long_price(installation, page):
    for colour in ("red", "blue"):
        Image.new("RGB", (480, 480), colour).save(installation.folder / f"{colour}.jpg")
    catalog = installation.folder / "mugs.csv"
    catalog.write_text("sku,title,price,image\n1,Mug,1234567.89,red.jpg|blue.jpg\n")
    installation.manage("import_catalog", catalog, "--shop", "pots")
    installation.up()
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/products/1/")
    assert page.evaluate(SPILLING) == 0

    first, second = page.locator(".thumbs a").all()
    expect(first).to_have_attribute("aria-current", "true")
    steps = page.evaluate("history.length")
    second.click()
    expect(second).to_have_attribute("aria-current", "true")
    expect(first).to_have_attribute("aria-current", "false")
    assert page.evaluate("history.length") == steps

    page.get_by_role("button", name="Save to wish list").click()
    expect(page.get_by_role("button", name="In your wish list", exact=True)).to_be_visible()
