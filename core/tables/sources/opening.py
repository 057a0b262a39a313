"""Tells what a file is from its content, never its name, and unpacks it."""

import gzip
import io
import re
import zipfile
import zlib
from typing import IO

import chardet
from django.utils.translation import gettext, ngettext

from core.errors import RefusalError
from core.sentences import fill
from core.tables.sources.delimited import MOST_EMPTY_ROWS, delimited_sheets
from core.tables.sources.sheet import MEGABYTE, Limits, Sheet
from core.tables.sources.workbook import workbook_sheets
from core.tables.sources.xml_items import xml_sheet

_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_MARKUP = re.compile(r"[\s\ufeff]*<(?:[?!]|[\w:.-]+(?:\s[^<>]*)?>\s*<)")
_START = 256
_DAMAGE = (OSError, EOFError, ValueError, NotImplementedError, zlib.error, zipfile.BadZipFile)


def open_sheets(file: IO[bytes], limits: Limits) -> list[Sheet]:
    data = _within(limits, file)
    try:
        if data.startswith(_GZIP):
            data = _within(limits, gzip.GzipFile(fileobj=io.BytesIO(data)))
        if data.startswith(_ZIP):
            archive = zipfile.ZipFile(io.BytesIO(data))
            if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                data = _within(limits, _only_file(archive))
    except _DAMAGE as error:
        raise RefusalError(
            fill(gettext("The compressed file is damaged or cut short: %(cause)s."), cause=error)
        ) from error
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return workbook_sheets(data)

    encoding = chardet.detect(_telling(data), max_bytes=MEGABYTE, prefer_superset=True)["encoding"]
    if encoding is None:
        raise RefusalError(
            gettext("This is not a text file, a workbook or a feed. Save it as CSV.")
        )

    def text() -> IO[str]:
        return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")

    if _MARKUP.match(data[:4096].decode(encoding, "ignore")):
        return [xml_sheet(text(), limits)]
    if b'"' not in data:  # then no row spans lines, and far too many are seen at once
        limits.check_rows(data.count(b"\n") - MOST_EMPTY_ROWS)
    return delimited_sheets(text)


def _telling(data: bytes) -> bytes:
    """The start, and then from the first accent on: chardet copies all, but weighs only 16 KB."""
    accent = None if data.isascii() else re.search(rb"[^\x00-\x7f]", data)
    start = max(_START, accent.start() // _START * _START if accent else 0)
    return data[:_START] + data[start : start + MEGABYTE]


def _within(limits: Limits, file: IO[bytes] | io.BufferedIOBase) -> bytes:
    data = io.BytesIO()
    while chunk := file.read(MEGABYTE):
        data.write(chunk)
        limits.check_bytes(data.tell())
    return data.getvalue()


def _only_file(archive: zipfile.ZipFile) -> IO[bytes]:
    # A Mac adds hidden files of its own.
    files = [
        each
        for each in archive.infolist()
        if not each.is_dir() and not each.filename.rpartition("/")[2].startswith(".")
    ]
    if len(files) != 1:
        refusal = ngettext(
            "The zip archive holds %(count)s file. Send one at a time.",
            "The zip archive holds %(count)s files. Send one at a time.",
            len(files),
        )
        raise RefusalError(fill(refusal, count=len(files)))
    if files[0].flag_bits & 1:
        raise RefusalError(gettext("The zip archive is locked with a password."))
    if files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The other methods unpack whole, before any limit could stop them.
        raise RefusalError(gettext("The zip archive uses an unusual compression. Unpack it first."))
    return archive.open(files[0])
