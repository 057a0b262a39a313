"""Fills, reads and changes a cart through its pages, as a browser without JavaScript would."""

import re
from html import unescape

from tests.ordering import offer
from tests.storefront.shortlist_buttons import plain


def add(client, name, quantity=1, **options):
    """By "shop/sku"."""
    return client.post("/cart/add/", {"offer": offer(name).id, "quantity": quantity}, **options)


def held(client):
    """Quantities by "shop/sku", of what is on sale."""
    parts = client.get("/api/v1/cart/").json()["parts"]
    return {f"{p['shop']}/{e['sku']}": e["quantity"] for p in parts for e in p["lines"]}


def words(page):
    return plain(page.text.partition("<main")[2].partition("</main>")[0].partition(">")[2])


def header_count(page):
    link = re.search(r'<a id="cart-link".*?</a>', page.text)[0]
    return int(plain(link).removeprefix("Cart") or 0)


def press(client, page, label, at=0, **typed):
    """Sends the form of the `at`th button with this text or label, and gives the next page."""
    found = []
    for action, form in re.findall(r'<form [^>]*action="(/cart/.*?)"(.*?)</form>', page.text, re.S):
        inputs = [tag for tag in re.findall("<input [^>]*>", form) if _is_sent(tag)]
        for tag, text in re.findall(r"(<button[^>]*>)(.*?)</button>", form, re.S):
            if label in (plain(text), _attributes(tag).get("aria-label")):
                sent = {}
                for each in map(_attributes, [*inputs, tag]):
                    if "name" in each:
                        sent.setdefault(each["name"], []).append(each["value"])
                found.append((action, sent))
    action, fields = found[at]
    return client.post(action, fields | typed, follow=True)


def _is_sent(tag):
    return 'type="radio"' not in tag or " checked" in tag


def _attributes(tag):
    return {name: unescape(value) for name, value in re.findall(r'([\w-]+)="([^"]*)"', tag)}
