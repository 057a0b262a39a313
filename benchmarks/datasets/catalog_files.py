"""Rows in the plain columns, written as the files that shops upload."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path
from xml.sax.saxutils import escape

Rows = Iterable[Mapping[str, str]]

_FEED_TAGS = {
    "sku": "g:id",
    "title": "title",
    "description": "description",
    "brand": "g:brand",
    "category": "g:product_type",
    "price": "g:price",
    "model": "g:mpn",
    "barcode": "g:gtin",
}


def write_csv(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for number, row in enumerate(rows):
            if not number:
                writer.writerow(row)
            writer.writerow(row.values())


def write_google_feed(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel>\n')
        for row in rows:
            cells = {**row, "price": f"{row['price']} USD"}
            tags = (f"<{tag}>{escape(cells[name])}</{tag}>" for name, tag in _FEED_TAGS.items())
            file.write(f"<item>{''.join(tags)}</item>\n")
        file.write("</channel></rss>\n")
