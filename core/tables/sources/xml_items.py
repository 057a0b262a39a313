"""An XML feed as a table: a row for each item, and a column for each of its elements."""

import html
import pickle
import re
import weakref
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any
from xml.sax import ContentHandler, SAXParseException

from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser
from django.utils.translation import gettext

from core.errors import RefusalError
from core.sentences import fill
from core.tables.sources.sheet import MEGABYTE, Limits, Rows, Sheet

MAX_DEPTH = 50
MOST_ELEMENTS = 20_000
_PART_END = "\0"  # which no XML text can hold
_ITEMS = frozenset({"item", "entry", "product", "offer", "shopitem"})
_CHUNK = 2**16
_LONGEST_TEXT = 4 * MEGABYTE
_CDATA_MARK = re.compile(r"(<!\[CDATA\[|\]\]>)")
_FOREIGN_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(#?\w{1,32};)?")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff]")
# HTML that a feed left unescaped in a description.
_HTML_BLOCKS = frozenset({"p", "br", "div", "li", "ul", "ol", "tr", "h1", "h2", "h3", "h4"})
_HTML_INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "span", "sup", "sub", "font"})


def xml_sheet(text: IO[str], limits: Limits) -> Sheet:
    """Parses once. The items wait in a temporary file, so memory does not grow with them."""
    items = _Items(limits)
    parser: Any = create_parser()
    parser.setContentHandler(items)
    try:
        for chunk in _mended(text):
            parser.feed(chunk)
        parser.close()
    except SAXParseException as error:
        raise RefusalError(
            fill(
                gettext("The XML is broken or cut short at line %(line)s: %(cause)s."),
                line=str(error.getLineNumber()),
                cause=error.getMessage(),
            )
        ) from error
    except DefusedXmlException as error:
        raise RefusalError(
            gettext("The XML declares entities or a DTD, which a feed may not.")
        ) from error
    except UnicodeError as error:
        raise RefusalError(gettext("The file mixes text encodings. Save it as UTF-8.")) from error
    if not items.count:
        raise RefusalError(gettext("The XML has no item, entry or product elements."))
    return Sheet(items.rows, starts_with_header=True)


def _mended(text: IO[str]) -> Iterator[str]:
    """Feeds that are made by hand have bare ampersands, HTML's entities and control characters."""
    pending, in_cdata, is_first = "", False, True
    while chunk := text.read(_CHUNK):
        # No entity or CDATA mark is cut in two just after a ">".
        ready, mark, pending = _FORBIDDEN.sub("", pending + chunk).rpartition(">")
        if len(pending) > _LONGEST_TEXT:
            raise RefusalError(
                fill(
                    gettext("The XML has a text of over %(most)s MB."),
                    most=_LONGEST_TEXT // MEGABYTE,
                )
            )
        parts = _CDATA_MARK.split(ready.lstrip() + mark if is_first else ready + mark)
        for at, part in enumerate(parts):
            if at % 2:
                in_cdata = part != "]]>"
            elif not in_cdata:
                parts[at] = _FOREIGN_AMPERSAND.sub(_escaped, part)
        is_first = is_first and not mark
        yield "".join(parts)
    yield pending


def _escaped(ampersand: re.Match[str]) -> str:
    return html.escape(_FORBIDDEN.sub("", html.unescape(ampersand[0])))


def _joined(texts: list[str]) -> str:
    return ":".join(filter(None, map(str.strip, "".join(texts).split(_PART_END))))


class _Items(ContentHandler):
    """A repeated element gives a line each. Nested ones are joined by colons, as in a TSV feed."""

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self.count = 0
        self._limits = limits
        self._spool = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._columns: dict[str, int] = {}
        self._depth = 0
        self._elements = 0  # since the last item
        self._item_depth = 0  # 0 outside an item
        self._item: dict[str, str] = {}
        self._text: list[str] = []
        self._currency = ""  # as in <price currency="EUR">

    def startElement(self, name: str, attrs: Any) -> None:  # noqa: N802
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise RefusalError(
                fill(gettext("The XML is nested more than %(most)s levels deep."), most=MAX_DEPTH)
            )
        self._elements += 1
        if self._elements > MOST_ELEMENTS:
            raise RefusalError(
                fill(
                    gettext("Over %(most)s XML elements pass without an item's end."),
                    most=MOST_ELEMENTS,
                )
            )
        if not self._item_depth:
            if self._depth > 1 and name.rpartition(":")[2].lower() in _ITEMS:
                self._item_depth, self._item = self._depth, dict(attrs)
        elif self._depth == self._item_depth + 1:
            self._text.clear()
            self._currency = attrs.get("currency", "")

    def characters(self, content: str) -> None:
        if self._item_depth:
            self._text.append(content)

    def endElement(self, name: str) -> None:  # noqa: N802
        level = self._depth - self._item_depth if self._item_depth else -1
        self._depth -= 1
        if level == 1:
            if value := _joined(self._text):
                value = f"{value} {self._currency}".rstrip()
                earlier = self._item.get(name)
                self._item[name] = f"{earlier}\n{value}" if earlier else value
        elif level == 0:
            self._item_depth = 0
            self._store_item()
        elif level > 1 and name in _HTML_BLOCKS:
            self._text.append("\n")
        elif level > 1 and name not in _HTML_INLINE:
            self._text.append(_PART_END)

    def _store_item(self) -> None:
        self.count, self._elements = self.count + 1, 0
        self._limits.check_rows(self.count)
        columns, cells = self._columns, {}
        for name in sorted(self._item, key=lambda each: ":" in each):  # g:title outranks title
            cells[columns.setdefault(name.rpartition(":")[2], len(columns))] = self._item[name]
        self._limits.check_columns(len(columns))
        pickle.dump(cells, self._spool)

    def rows(self) -> Rows:
        yield 0, list(self._columns)
        self._spool.seek(0)
        for number in range(1, self.count + 1):
            cells = [""] * len(self._columns)
            for at, cell in pickle.load(self._spool).items():
                cells[at] = cell
            yield number, cells
