"""How a file is to be read: its header, its format, and what each of its columns stands for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import IO

from django.utils.translation import gettext

from catalog.importing.formats.base import (
    OFFER_COLUMNS,
    OPTION,
    PRICES,
    attribute_column,
    option_column,
)
from catalog.importing.formats.detection import FORMATS, detect_format
from catalog.importing.formats.headings import names_a_price
from catalog.importing.formats.plain import Plain
from core.errors import RefusalError
from core.locales import listed
from core.money import store_currency
from core.sentences import fill
from core.tables.header import Column, find_header, heading_key
from core.tables.reading import Table, other_headings, unrecognised
from core.tables.sources.sheet import Limits

LIMITS = Limits(megabytes=256, rows=2_000_000)

# What a column can be mapped to, besides a format's own columns.
ATTRIBUTE, AN_OPTION, IGNORED = "attribute", "option", "ignored"

# The first column of a file of rejected rows.
PROBLEM = "Problem"

_SAMPLED_ROWS = 200


@dataclass(frozen=True)
class ColumnMap:
    """The owner's corrections."""

    format: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # meanings by heading


@dataclass(frozen=True)
class MappedColumn:
    heading: str
    meaning: str
    samples: list[str]


class Layout:
    """`remembered` gives the corrections that were made before to a header like this one."""

    def __init__(
        self, file: IO[bytes], given: ColumnMap, remembered: Callable[[list[str]], ColumnMap]
    ) -> None:
        plain = Plain()
        signs = {sign for each in FORMATS.values() for sign in each.signs()}
        signs.update(map(heading_key, given.columns))

        def known(cells: list[str]) -> int:
            names = {column.name for column in plain.vocabulary.columns(cells).values()}
            return len(names) + len(signs.intersection(map(heading_key, cells[:1000])))

        self.header = find_header(file, LIMITS, known)
        if self.header.cells[0] == PROBLEM:  # some formats go by the order of their columns
            self.header = self.header.without_first_column()
        headings = self.header.cells
        self._headings = other_headings(self.header, ())
        if unknown := [each for each in given.columns if not self._places(each)]:
            raise RefusalError(
                fill(
                    gettext("The file has no column headed %(heading)s."), heading=repr(unknown[0])
                )
            )
        if given.format and given.format not in FORMATS:
            raise RefusalError(
                fill(
                    gettext("There is no format %(format)s: %(formats)s."),
                    format=repr(given.format),
                    formats=listed(FORMATS),
                )
            )
        earlier = remembered(headings)
        if given.format not in ("", earlier.format or detect_format(headings).name):
            earlier = ColumnMap()  # its meanings belong to another format
        self.corrections = ColumnMap(
            given.format or earlier.format, {**earlier.columns, **given.columns}
        )
        kind = FORMATS.get(self.corrections.format) or detect_format(headings)
        self.format = plain if kind is Plain else kind()
        self._chosen = {
            at: meaning
            for heading, meaning in self.corrections.columns.items()
            for at in self._places(heading)
        }
        self._columns = self._mapped()
        self.format.present = {column.name for column in self._columns.values()}

    def _places(self, heading: str) -> list[int]:
        exact = [at for at, each in self._headings.items() if each == heading]
        key = heading_key(heading)
        return exact or [at for at, each in self._headings.items() if heading_key(each) == key]

    def _mapped(self) -> dict[int, Column]:
        headings, chosen = self.header.cells, self._chosen
        known = self.format.known_columns(
            ["" if at in chosen else h for at, h in enumerate(headings)]
        )
        names = {at: name for at, name in self._headings.items() if at not in known}
        columns = {at: self._chosen_column(names.get(at, ""), chosen[at]) for at in chosen}
        taken = {each.name for each in columns.values() if each and not each.has_spares}
        columns |= {at: None if each.name in taken else each for at, each in known.items()}
        columns |= {at: self.format.other_column(names[at]) for at in names if at not in chosen}
        used = [(at, each) for at, each in columns.items() if each and each.name != IGNORED]
        # A row's first problem decides whether its product can still be used.
        return dict(sorted(used, key=lambda each: each[1].name in OFFER_COLUMNS))

    def _chosen_column(self, name: str, meaning: str) -> Column | None:
        if meaning == IGNORED or not name:
            return None
        if meaning in (ATTRIBUTE, AN_OPTION):
            return attribute_column(name) if meaning == ATTRIBUTE else option_column(name)
        if meaning not in self.meanings():
            raise RefusalError(
                fill(
                    gettext("A column cannot be %(meaning)s: %(meanings)s."),
                    meaning=repr(meaning),
                    meanings=listed(self.meanings()),
                )
            )
        return replace(self.format.columns[meaning], is_lenient=False)

    def meanings(self) -> list[str]:
        columns = [name for name in self.format.columns if name not in (IGNORED, "item")]
        return [IGNORED, ATTRIBUTE, AN_OPTION, *columns]

    @cached_property
    def mapped_columns(self) -> list[MappedColumn]:
        rows = [cells for _, cells in islice(self.header.rows(), _SAMPLED_ROWS)]
        return [
            MappedColumn(
                heading,
                _meaning(self._columns.get(at)),
                list(dict.fromkeys(row[at][:60] for row in rows if row[at : at + 1] > [""]))[:3],
            )
            for at, heading in self._headings.items()
        ]

    def table(self) -> Table:
        """Refuses a file whose columns do not say enough."""
        present = self.format.present
        known = [at for at, each in self._columns.items() if not each.is_extra]
        hint = unrecognised(self.header, known)
        if not known:
            raise RefusalError(
                gettext("No header row was found with a sku, a title or a price.") + hint
            )
        self.format.check()
        if present.isdisjoint(("sku", "title", "handle", "id")):
            raise RefusalError(gettext("The header needs a sku or a title column.") + hint)
        prices = [
            h for at, h in self._left_out().items() if at not in self._chosen and names_a_price(h)
        ]
        if prices and present.isdisjoint(PRICES):
            refusal = gettext(
                "The column %(heading)s may not hold selling prices in %(currency)s. Map it in the "
                "upload's preview, or with --map: to price if it does, and to ignored if not."
            )
            raise RefusalError(
                fill(refusal, heading=repr(prices[0]), currency=store_currency().code)
            )
        return Table(self.header, self._columns)

    def _left_out(self) -> dict[int, str]:
        return other_headings(self.header, self._columns)

    def notes(self) -> list[str]:
        notes = [*self.header.notes(), *self.format.notes()]
        meanings = {each.name: _meaning(each) for each in self._columns.values()}
        if names := [name for name, meaning in meanings.items() if meaning == ATTRIBUTE]:
            notes.append(
                fill(
                    gettext("Columns shown to shoppers as attributes: %(columns)s."),
                    columns=listed(names),
                )
            )
        if isinstance(self.format, Plain) and (left_out := self._left_out()):
            notes.append(
                fill(gettext("Columns left out: %(columns)s."), columns=listed(left_out.values()))
            )
        if "price_before_tax" in meanings and "price" not in meanings:
            notes.append(gettext("The prices may be before tax. Shoppers pay them as they stand."))
        return notes


def _meaning(column: Column | None) -> str:
    if column is None:
        return IGNORED
    if column.is_extra:
        return AN_OPTION if column.name.startswith(OPTION) else ATTRIBUTE
    return column.name
