"""CSV, TSV and their like."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from django.utils.translation import gettext

from core.errors import RefusalError
from core.sentences import fill
from core.tables.sources.sheet import MEGABYTE, Rows, Sheet

_SEPARATORS = ",;\t|"
_LONGEST_LINE = 4 * MEGABYTE
# Excel may save a whole sheet's worth of empty rows, and some programs put one after each row.
MOST_EMPTY_ROWS = 2**21

csv.field_size_limit(MEGABYTE)


def delimited_sheets(text: Callable[[], IO[str]]) -> list[Sheet]:
    return [Sheet(partial(_rows, text, each), separator=each) for each in _SEPARATORS]


def _rows(text: Callable[[], IO[str]], separator: str) -> Rows:
    empty = 0
    try:
        for number, row in enumerate(_records(text(), separator), 1):
            cells = list(map(str.strip, row))
            if any(cells):
                yield number, cells
            elif (empty := empty + 1) > MOST_EMPTY_ROWS:
                raise RefusalError(
                    fill(
                        gettext("The file has more than %(most)s empty rows."), most=MOST_EMPTY_ROWS
                    )
                )
    except UnicodeError as error:
        raise RefusalError(gettext("The file mixes text encodings. Save it as UTF-8.")) from error


def _records(text: IO[str], separator: str) -> Iterator[list[str]]:
    taken: list[str] = []  # the lines of the record being read
    put_back: deque[str] = deque()

    def lines() -> Iterator[str]:
        while line := put_back.popleft() if put_back else text.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise RefusalError(
                    fill(
                        gettext("The file has a line of over %(most)s MB."),
                        most=_LONGEST_LINE // MEGABYTE,
                    )
                )
            line = line.replace("\0", "")  # PostgreSQL stores none
            taken.append(line)
            yield line

    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    number = width = 0
    while True:
        try:
            for record in reader(lines()):
                if len(taken) > 1 or (record and record[-1].endswith(("\n", "\r"))):
                    # A stray quote is harmless within a line, but across lines it swallows rows.
                    next(reader(taken, strict=True))
                taken.clear()
                number, width = number + 1, len(record) or width
                yield record
            return
        except csv.Error as error:
            number += 1
            # Some programs never quote, so a cell may simply begin with a quotation mark.
            record = taken[0].split(separator)
            if len(record) != width or len(taken[0]) > MEGABYTE or separator == ",":
                raise RefusalError(
                    fill(
                        gettext(
                            "Row %(row)s opens a quote that is not closed properly, "
                            "or has a cell of over 1 MB."
                        ),
                        row=str(number),
                    )
                ) from error
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()
            yield record
