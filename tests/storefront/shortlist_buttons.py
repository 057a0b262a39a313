"""Reads and presses the save and compare buttons as a browser without JavaScript would."""

import re
from html import unescape


def buttons(page):
    tags = re.findall(r'<button [^>]*form="shortlists"[^>]*>', page.text)
    return [{k: unescape(v) for k, v in re.findall(r'([\w-]+)="([^"]*)"', tag)} for tag in tags]


def offered(page, action):
    """The products for which the page has a button that does this."""
    return {int(each["value"]) for each in buttons(page) if each["name"] == action}


def press(client, path, action, product_id="", **options):
    page = client.get(path, follow=True)
    wanted = (action, str(product_id))
    button = next(b for b in buttons(page) if (b["name"], b.get("value", "")) == wanted)
    form = re.search(r'<form id="shortlists" method="post" action="(.+?)"(.*?)</form>', page.text)
    fields = {k: unescape(v) for k, v in re.findall(r'name="(\w+)" value="([^"]*)"', form[2])}
    return client.post(button.get("formaction", form[1]), {**fields, action: product_id}, **options)


def plain(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())
