"""Fills in and sends a page's own form, as a browser without JavaScript would."""

from html.parser import HTMLParser
from urllib.parse import urljoin


class _Controls(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.values, self.current, self.open = {}, {}, None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.current = given.get("id", len(self.forms))
            self.forms[self.current] = given
        elif tag == "option" and self.open and (self.open[0] is None or "selected" in given):
            self.open[0] = given["value"]
        elif tag in ("input", "select", "textarea") and "name" in given:
            kind = given.get("type")
            if kind == "file" or (kind in ("checkbox", "radio") and "checked" not in given):
                return
            form = self.values.setdefault(given.get("form", self.current), {})
            values = form.setdefault(given["name"], [])
            unnamed = "on" if kind == "checkbox" else ""
            values.append(None if tag == "select" else given.get("value") or unnamed)
            self.open = None if tag == "input" else values

    def handle_data(self, text):
        if self.lasttag == "textarea" and self.open:
            self.open[0] += text.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


class PageForm:
    """The page's first form that posts, and whose action or fields hold `having`."""

    def __init__(self, page, having):
        controls = _Controls(page.text)
        key = next(
            key
            for key, form in controls.forms.items()
            if form.get("method") == "post"
            and (having in form.get("action", "") or having in controls.values[key])
        )
        self.client, self.values = page.client, controls.values[key]
        self.action = urljoin(page.request["PATH_INFO"], controls.forms[key].get("action", ""))

    def send(self, changes=None, **options):
        data = {**self.values, **(changes or {})}
        return self.client.post(self.action, data, follow=True, **options)
