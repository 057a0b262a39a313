"""What becomes of a file's rows: its report, and the changes that look like mistakes."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext, gettext_noop, ngettext, pgettext

from catalog.importing.changes import described_change
from catalog.importing.layout import MappedColumn
from catalog.matching.identifiers import barcode_number
from catalog.saving.mistakes import FAR_OFF, is_far_off
from catalog.saving.states import ListingState, OfferState, Target
from core.locales import listed
from core.money import store_currency
from core.sentences import fill
from core.tables.report import Problem, Report

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
_ROWS_NAMED = 10
_EXAMPLES = 20
# Unlisting fewer is never suspect, even if they are most of a small shop.
_MANY_OFFERS = 5

_BAD_BARCODES = gettext_noop("Barcodes that are not valid, and so not used for matching")
_HIGH_SALES = gettext_noop("Sale prices above the regular price, and so not used")
_ROUNDED_SKUS = gettext_noop("SKUs that a spreadsheet has rounded, such as 1.2E+11")
_UNPRICED = gettext_noop("Kept, but not for sale until they have a price")
_UNPUBLISHED = gettext_noop("Kept, but not listed, as they are drafts, archived or hidden")


@dataclass(frozen=True)
class Example:
    row: int
    sku: str
    title: str
    price: int | None
    changes: list[str]  # none for a new offer


@dataclass
class CatalogReport(Report):
    products: int = 0
    offers: int = 0
    listed_offers: int = 0
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    unlisted: int = 0
    format: str = ""
    columns: list[MappedColumn] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # what looks like a mistake
    is_held: bool = False  # a warning was not confirmed, so nothing has been written
    # Rows about a whole product change something too, though they are no offers.
    found_any = False

    def has_good_rows(self) -> bool:
        return self.found_any


class Tally:
    """What it must remember of every row waits in the scratch database."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.report = CatalogReport()
        self._database = database
        self._remarks: dict[str, list[int]] = defaultdict(list)
        self._remark_counts: Counter[str] = Counter()
        self._examples = {True: 0, False: 0}
        self._far_off: dict[bool, list[str]] = {True: [], False: []}  # by whether it is a cut
        self._far_off_count = 0
        self._taken_off = 0
        database.executescript(
            """CREATE TABLE missing (offer INTEGER PRIMARY KEY);
            CREATE TABLE seen (offer INTEGER PRIMARY KEY, priced_listing INTEGER);
            CREATE TABLE rejected (row INTEGER PRIMARY KEY, key TEXT, sku TEXT, problem TEXT);
            CREATE INDEX rejected_keys ON rejected (key);
            CREATE INDEX rejected_skus ON rejected (sku)"""
        )

    def reject(self, key: str, problem: Problem, sku: str) -> None:
        values = problem.row, key, sku, str(problem)
        sql = "INSERT OR IGNORE INTO rejected VALUES (?, ?, ?, ?)"
        if self._database.execute(sql, values).rowcount:  # the second pass meets it again
            self.report.add(problem)

    def remark(self, remark: str, row: int) -> None:
        """`remark` is a message id, translated once at the end."""
        self._remark_counts[remark] += 1
        if len(self._remarks[remark]) < _ROWS_NAMED:
            self._remarks[remark].append(row)

    def count(self, targets: Sequence[Target]) -> None:
        self.report.found_any |= bool(targets)
        seen = []
        for target in targets:
            for given, offer, listing in target.pairs:
                self._count_offer(given.row, offer, listing)
                barcode = given.fields.get("barcode")
                if barcode and not barcode_number(barcode):
                    self.remark(_BAD_BARCODES, given.row)
                sale = given.fields.get("sale")
                if sale and sale.price and sale.price > (offer.fields["price"] or 0):
                    self.remark(_HIGH_SALES, given.row)
                if _ROUNDED.fullmatch(given.fields.get("sku", "")):
                    self.remark(_ROUNDED_SKUS, given.row)
                if not offer.is_new:
                    is_counted = offer.fields["price"] is not None and not listing.is_new
                    seen.append((offer.id, listing.id if is_counted else None))
            offers = [pair.offer for pair in target.pairs]
            if target.listing.is_new or all(offer.is_new for offer in offers):
                self.report.products += any(each.fields["price"] is not None for each in offers)
        self._taken_off += sum(
            _is_on_sale(offer.stored) and not _is_on_sale(offer.fields)
            for listing in {target.listing for target in targets if not target.listing.is_new}
            for offer in listing.offers
        )
        self._database.executemany("INSERT OR IGNORE INTO seen VALUES (?, ?)", seen)

    def _count_offer(self, row: int, offer: OfferState, listing: ListingState) -> None:
        report, price = self.report, offer.fields["price"]
        report.offers += price is not None
        report.listed_offers += _is_on_sale(offer.fields) and not listing.is_taken_down
        if not price:
            self.remark(_UNPRICED, row)
        elif offer.fields["unlisted"]:
            self.remark(_UNPUBLISHED, row)
        if offer.is_new:
            report.added += 1
        elif offer.has_moved or offer.changed or listing.changed:
            report.changed += 1
            self._check_price(row, offer.stored["price"], _lowest_new_price(offer))
        else:
            report.unchanged += 1
            return
        if self._examples[offer.is_new] < _EXAMPLES:
            self._examples[offer.is_new] += 1
            report.examples.append(_example(row, offer, listing))

    def _check_price(self, row: int, old: int | None, new: int | None) -> None:
        if old and new and is_far_off(old, new):
            self._far_off_count += 1
            if len(examples := self._far_off[new < old]) < 3:
                display = store_currency().display
                examples.append(
                    fill(
                        gettext("row %(row)s from %(old)s to %(new)s"),
                        row=str(row),
                        old=display(old),
                        new=display(new),
                    )
                )

    def note_missing(self, offers: Sequence[tuple[int, str, str]]) -> int:
        """Of these (id, listing key, SKU). A rejected row's offer is in the file all the same."""
        return self._database.executemany(
            """INSERT INTO missing SELECT ?1 WHERE NOT EXISTS (
                SELECT 1 FROM seen WHERE offer = ?1
                UNION ALL SELECT 1 FROM rejected WHERE key = ?2
                UNION ALL SELECT 1 FROM rejected WHERE sku = ?3 AND sku != '')""",
            offers,
        ).rowcount

    def missing_offers(self) -> Iterator[int]:
        return (id_ for (id_,) in self._database.execute("SELECT offer FROM missing"))

    def rejected_rows(self) -> Iterator[tuple[int, str]]:
        """In order, with their problems. A product's other rows come too, since they belong."""
        return self._database.execute(
            """SELECT row, coalesce(problem, '') FROM keys LEFT JOIN rejected USING (row)
            WHERE problem IS NOT NULL OR keys.key IN (SELECT key FROM rejected)
            ORDER BY row"""
        )

    def finish(self) -> None:
        report = self.report
        (known,) = self._database.execute(
            "SELECT count(DISTINCT priced_listing) FROM seen"
        ).fetchone()
        report.products += known
        for remark, rows in self._remarks.items():
            more = self._remark_counts[remark] - len(rows)
            if more:
                note = ngettext(
                    "%(remark)s: rows %(rows)s and %(more)s more.",
                    "%(remark)s: rows %(rows)s and %(more)s more.",
                    more,
                )
            else:
                note = ngettext(
                    "%(remark)s: row %(rows)s.", "%(remark)s: rows %(rows)s.", len(rows)
                )
            named = listed(map(str, sorted(rows)))
            report.notes.append(fill(note, remark=gettext(remark), rows=named, more=more))

    def warn_of_mistakes(self, listed_before: int) -> None:
        report = self.report
        # One price that is far too high sells nothing. One that is far too low sells at once.
        if self._far_off[True] or self._far_off_count > 1:
            examples = "; ".join([*self._far_off[True], *self._far_off[False]][:3])
            count = self._far_off_count
            warning = ngettext(
                "%(count)s price changes by a factor of %(factor)s or more: %(examples)s.",
                "%(count)s prices change by a factor of %(factor)s or more: %(examples)s.",
                count,
            )
            report.warnings.append(fill(warning, count=count, factor=FAR_OFF, examples=examples))
        gone = self._taken_off + report.unlisted
        if gone >= _MANY_OFFERS and gone * 2 > listed_before:
            report.warnings.append(
                fill(
                    gettext("%(gone)s of your %(offers)s offers leave the store."),
                    gone=gone,
                    offers=listed_before,
                )
            )


def _lowest_new_price(offer: OfferState) -> int | None:
    """A sale that starts later counts too, since nothing will check it then."""
    planned = [step[1] for step in offer.fields["planned_prices"]]
    is_new_plan = planned and "planned_prices" in offer.changed
    price: int | None = offer.fields["price"]
    return min(price, *planned) if price and is_new_plan else price


def _is_on_sale(fields: Any) -> bool:
    return bool(fields["price"]) and not fields["unlisted"]


def _example(row: int, offer: OfferState, listing: ListingState) -> Example:
    fields = offer.fields
    names = (fields["title"] or listing.fields["title"], *fields["options"].values())
    changes = [
        described_change(name, each.stored[name], each.fields[name])
        for each in (offer, listing)
        for name in each.changed
        if not offer.is_new and name not in ("key", "is_draft")
    ]
    if not offer.is_new and not changes:
        changes = [pgettext("changed", "grouping")]
    return Example(row, fields["sku"], " · ".join(names)[:200], fields["price"], changes)
