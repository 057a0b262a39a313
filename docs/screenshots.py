"""Takes the README's pictures of a running demo store.

make run
.venv/bin/python docs/screenshots.py http://127.0.0.1:8000 SHOPPERS_PASSWORD
"""

import argparse
import io
import shutil
from pathlib import Path
from typing import Literal

from PIL import Image
from playwright.sync_api import Browser, StorageState, sync_playwright

IMAGES = Path(__file__).with_name("images")
SEARCH = "/search/?q=laptop+16gb+ram+under+900"
DESKTOP, PHONE = (1280, 900), (390, 844)
GAP = 48


def main() -> None:
    parser = argparse.ArgumentParser(description="Takes the README's pictures of a demo store.")
    parser.add_argument("address", help="where the demo is running")
    parser.add_argument("password", help="the shopper's, as the demo printed it")
    arguments = parser.parse_args()
    store = arguments.address.rstrip("/")
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium)
        laptops = _widely_sold(browser, store, "laptop")
        product = f"{store}/products/{laptops[0]}/"
        sneakers = f"{store}/products/{_widely_sold(browser, store, 'sneakers')[0]}/"
        compared = ",".join(map(str, laptops[:3]))
        shopper = _signed_in(browser, store, arguments.password)
        pictures = {
            "cheapest": _shot(browser, f"{store}/cart/cheapest/", (1280, 1070), visitor=shopper),
            "home": _shot(browser, f"{store}/", DESKTOP, visitor=shopper),
            "search": _shot(browser, store + SEARCH, DESKTOP),
            "product": _shot(browser, product, (1280, 1880)),
            "compare": _shot(browser, f"{store}/compare/?ids={compared}", DESKTOP, scheme="dark"),
            "phones": _side_by_side(
                _shot(browser, store + SEARCH, PHONE),
                _shot(browser, sneakers, PHONE, scheme="dark"),
                _shot(browser, f"{store}/", PHONE, language="ar"),
            ),
        }
    for name, picture in pictures.items():
        picture.save(IMAGES / f"{name}.jpg", quality=82, optimize=True)
        print(IMAGES / f"{name}.jpg")


def _widely_sold(browser: Browser, store: str, query: str) -> list[int]:
    with browser.new_context() as context:
        answer = context.request.get(f"{store}/api/v1/search/", params={"q": query}).json()
    return [each["id"] for each in sorted(answer["results"], key=lambda it: -it["shop_count"])]


def _signed_in(browser: Browser, store: str, password: str) -> StorageState:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{store}/accounts/login/?next=/cart/")
        page.fill("[name=login]", "shopper@example.com")
        page.fill("[name=password]", password)
        page.press("[name=password]", "Enter")
        page.wait_for_url(f"{store}/cart/")
        return context.storage_state()


def _shot(
    browser: Browser,
    address: str,
    size: tuple[int, int],
    *,
    scheme: Literal["light", "dark"] = "light",
    language: str = "en",
    visitor: StorageState | None = None,
) -> Image.Image:
    with browser.new_context(
        viewport={"width": size[0], "height": size[1]},
        device_scale_factor=1.25,
        color_scheme=scheme,
        locale=language,
        storage_state=visitor,
    ) as context:
        page = context.new_page()
        page.goto(address, wait_until="networkidle")
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def _side_by_side(*shots: Image.Image) -> Image.Image:
    width, height = shots[0].size
    sheet = Image.new("RGB", (len(shots) * (width + GAP) + GAP, height + 2 * GAP), "#dde4e1")
    for place, shot in enumerate(shots):
        sheet.paste(shot, (GAP + place * (width + GAP), GAP))
    return sheet


if __name__ == "__main__":
    main()
