"""Files as people really save them, read through the catalog and events importers."""

import gzip
import io
import re
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest
from django.core.management.base import CommandError

from activity.models import Event
from catalog.importing import layout
from catalog.models import Listing
from core.tables.sources import xml_items
from core.tables.sources.sheet import Limits
from shops.models import Shop

CLEAN = (
    "sku,title,price,stock\n"
    "007,Crème brûlée torch à gaz,1299.50,1200\n"
    'B2,"Café mug, très large",4.99,3\n'
)
EXPECTED = [
    ("007", "Crème brûlée torch à gaz", "1299.50", "1200"),
    ("B2", "Café mug, très large", "4.99", "3"),
]


def stored(operator):
    rows = operator.export("catalog", "--shop", "a")
    return [(row["sku"], row["title"], row["price"], row["stock"]) for row in rows]


def european(separator):
    rows = [
        ("SKU", "Title", "Price (USD)", "Stock"),
        ("'007", "Crème brûlée torch à gaz", "1.299,50", "1.200"),
        ("B2", "Café mug, très large", "4,99 $", "3"),
    ]
    return "\r\n".join(separator.join(row) for row in rows)


SAVED = {
    "clean": CLEAN,
    "gzipped": gzip.compress(CLEAN.encode()),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title and empty rows": "Price list, spring\n\n,,,\n" + CLEAN.replace("\nB2", "\n\n,,,\nB2"),
    "header repeated": CLEAN.replace("\nB2", "\nsku,title,price,stock\nB2"),
    "padded": CLEAN.replace(",1", ",  1").replace(',"', ', "').replace("title", " Title "),
    "symbols and thousands": CLEAN.replace("1299.50,1200", '"$1,299.50","1,200"'),
    "full-width digits": CLEAN.replace("4.99", "４．９９"),
    "a separator after every row": CLEAN.replace("0\n", "0,\n").replace("3\n", "3,\n"),
    "harmless units": CLEAN.replace("price,stock", "Price ($),Stock (pcs)"),
    "semicolons": european(";"),
    "separator hint": "sep=;\r\n" + european(";"),
    "tabs": european("\t"),
    "pipes": european("|"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_every_way_to_save_a_file_gives_the_same_catalog(operator, content):
    assert operator.catalog("a", content)["rejected"] == 0
    assert stored(operator) == EXPECTED


REFUSED = {
    "is empty": "\n\n",
    "no rows": "sku,title,price\n",
    "No header row": "a,b\n1,2\n",
    "a sku or a title": "price,stock\n1,2\n",
    "Row 2, price '1,299' is ambiguous": 'sku,title,price\n1,Mug,"1,299"\n2,Cup,15\n',
    **{
        f"{heading!r} may not hold selling prices in USD": f"sku,title,{heading}\n1,Mug,5\n"
        for heading in ("Price (EUR)", "price_eur", "€ Price", "Price (cents)", "Price (trade)")
    },
    "both stand for price": "sku,title,price,PRICE\n1,Mug,5,6\n",
    "Row 2 opens a quote": 'sku,title,price\n1,"Mug,5\n2,Cup,6\n3,"Jug",7\n',
    "not a text file": b"\x89PNG" + bytes(range(256)) * 4,
    "damaged or cut short": gzip.compress(CLEAN.encode())[:-12],
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_an_unusable_file_is_refused_by_its_cause_and_changes_nothing(operator, cause, content):
    with pytest.raises(CommandError, match=re.escape(cause)):
        operator.catalog("a", content)
    assert not Shop.objects.exists()


@pytest.mark.parametrize(
    ("price", "reason"),
    [
        ("€5.00", "in €, but this store sells in USD"),
        ("5.00 GBP", "in GBP, but this store sells in USD"),
        ("-5", "cannot be negative"),
        ("(5.00)", "cannot be negative"),
        ("5.00-", "cannot be negative"),
        ("ask us", "not a number"),
        ("1.2.3", "not a number"),
        ("10-20", "not a number"),
        ("5k", "not an amount in USD"),
        ("1e30", "too large"),
    ],
)
def test_a_bad_cell_costs_only_its_row(operator, price, reason):
    report = operator.catalog("a", f"sku,title,price\n1,Mug,4.50\n\n2,Cup,{price}\n")
    assert report["problems"] == [{"row": 4, "column": "price", "value": price, "reason": reason}]
    assert stored(operator) == [("1", "Mug", "4.50", "")]


@pytest.mark.parametrize("stock", ["3", ""])
def test_an_unquoted_comma_does_not_shift_the_columns(operator, stock):
    report = operator.catalog("a", f"sku,title,price,stock\n1,Mug,4.50,\n2,Cup,1,299,{stock}\n")
    assert "more cells than the header" in report["problems"][0]["reason"]
    assert stored(operator) == [("1", "Mug", "4.50", "")]


def test_a_unit_that_changes_a_columns_meaning_makes_it_an_attribute(operator):
    operator.catalog("a", "sku,title,price,Quantity (ml),Warranty (years)\n1,Oil,5,750,2\n")
    (row,) = operator.export("catalog", "--shop", "a")
    assert (row["stock"], row["warranty"], row["Quantity (ml)"]) == ("", "", "750")


def test_the_prices_decimal_mark_holds_for_the_stock_too(operator):
    report = operator.catalog("a", "sku,title,price,stock\n1,Mug,4.50,2.000\n2,Ham,3.99,1.500\n")
    assert report["problems"][0]["reason"] == "not a whole number"
    assert stored(operator) == [("1", "Mug", "4.50", "2")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"sku,title\n" + b" " * 2**21), "more than 1 MB"),
        ("sku,title\n1,a\n2,b\n3,c\n", "more than 2 rows"),
        ("sku,title" + ",x" * 500 + "\n1,a\n", "more than 500 columns"),
    ],
    ids=["size once unpacked", "rows", "columns"],
)
def test_a_file_past_a_limit_is_refused(operator, monkeypatch, content, cause):
    monkeypatch.setattr(layout, "LIMITS", Limits(megabytes=1, rows=2))
    with pytest.raises(CommandError, match=cause):
        operator.catalog("a", content)
    assert not Listing.objects.exists()


def import_times(operator, *times):
    operator.catalog("a", "sku,title,price\n1,Mug,5\n")
    rows = [{"customer": "c", "shop": "a", "sku": 1, "event": "view", "time": t} for t in times]
    return operator.load("events", rows)


@pytest.mark.parametrize(
    "times",
    [
        ("2024-02-03T14:30:00Z", "2024-02-20 14:30"),
        ("2024-02-03T15:30:00+01:00", "2024/02/20 14:30:00"),
        ("03/02/2024 14:30", "20/02/2024 14:30"),
        ("2/3/24 2:30 PM", "2/20/24 2:30 PM"),
        ("03.02.2024 14:30", "20 Feb 2024 14:30 UTC"),
        ("1706970600", "1708439400000"),
        ("45325.6041666667", "February 20, 2024 14:30"),
    ],
)
def test_every_spelling_of_a_time_gives_the_same_moment(operator, times):
    import_times(operator, *times)
    assert list(Event.objects.order_by("id").values_list("time", flat=True)) == [
        datetime(2024, 2, 3, 14, 30, tzinfo=UTC),
        datetime(2024, 2, 20, 14, 30, tzinfo=UTC),
    ]


def test_dates_that_could_go_either_way_are_not_guessed(operator):
    with pytest.raises(CommandError, match="Row 2, time '03/02/2024' is ambiguous"):
        import_times(operator, "03/02/2024", "04/02/2024")
    assert not Event.objects.exists()


@pytest.mark.parametrize(
    "time", ["2204-01-01", "2024-02-30", "14:30", "240325", "2024", "soon", "2024-01-01 9:00 CST"]
)
def test_an_impossible_time_is_rejected(operator, time):
    report = import_times(operator, "2024-01-01", time)
    assert (report["imported"], report["problems"][0]["value"]) == (1, time)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(**files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


HEADER = ["SKU", "Title", "Price", "Stock"]


def test_a_workbooks_numbers_are_never_ambiguous(operator):
    rows = [["Spring"], HEADER, [7, "Mug", 1.234, 1200], ["008", "Cup", "4,50", None]]
    report = operator.catalog("a", workbook(List=[*rows, [9, "Jug", "#DIV/0!"]]))
    assert stored(operator) == [("7", "Mug", "1.23", "1200"), ("008", "Cup", "4.50", "")]
    assert [(each["row"], each["value"]) for each in report["problems"]] == [(5, "#DIV/0!")]


def test_every_sheet_with_the_same_header_is_read_and_the_others_are_named(operator):
    book = workbook(
        Terms=[["Pay within 30 days"]], Mugs=[HEADER, [1, "Mug", 5]], Cups=[HEADER, [2, "Cup", 6]]
    )
    assert "'Terms'" in operator.catalog("a", book)["notes"][-1]
    assert [row[1] for row in stored(operator)] == ["Mug", "Cup"]


@pytest.mark.parametrize("corner", ["XFD1048576", "ZZ140000"])
def test_a_workbook_with_a_cell_in_the_far_corner_is_refused(operator, corner):
    book = openpyxl.load_workbook(io.BytesIO(workbook(List=[HEADER, [1, "Mug", 5]])))
    book.active[corner] = "x"
    book.save(file := io.BytesIO())
    with pytest.raises(CommandError, match="cells too far out"):
        operator.catalog("a", file.getvalue())


def test_a_zipped_file_is_read_unless_it_is_too_large_or_not_alone(operator, monkeypatch):
    operator.catalog("a", zipped(list=CLEAN))
    assert stored(operator) == EXPECTED
    with pytest.raises(CommandError, match="holds 2 files"):
        operator.catalog("a", zipped(one=CLEAN, two=CLEAN))
    monkeypatch.setattr(layout, "LIMITS", Limits(megabytes=1, rows=2))
    with pytest.raises(CommandError, match="more than 1 MB"):
        operator.catalog("a", zipped(list=" " * 2**21))


def test_a_tab_file_that_never_quotes_may_begin_a_cell_with_a_quote(operator):
    operator.catalog("a", 'sku\ttitle\tprice\n1\t"Big mug\t5\n2\tPan, 12" wide\t6\n')
    assert [row[1:3] for row in stored(operator)] == [
        ('"Big mug', "5.00"),
        ('Pan, 12" wide', "6.00"),
    ]


def test_the_last_row_of_a_file_that_was_cut_short_is_not_believed(operator):
    whole = "".join(f"{n},Mug,129,5\n" for n in range(9))
    report = operator.catalog("a", f"sku,title,price,stock\n{whole}9,Mug,12")
    assert "cut short" in report["problems"][0]["reason"]
    assert {row[2] for row in stored(operator)} == {"129.00"}


def test_codes_and_choices_that_a_program_wrote_as_floats_are_read(operator):
    operator.catalog("a", "sku,title,price,barcode,active\n1001.0,Mug,5,4006381333931.0,0.0\n")
    (row,) = operator.export("catalog", "--shop", "a")
    assert (row["sku"], row["barcode"], row["status"]) == ("1001", "4006381333931", "hidden")


def feed(title, before=""):
    item = f"<item><g:id>1</g:id><title>{title}</title><g:price>5 USD</g:price></item>"
    return f"{before}<rss><channel><title>Shop</title>{item}</channel></rss>"


@pytest.mark.parametrize(
    "title",
    [
        "Salt & café",
        "Salt &amp; caf&eacute;",
        "<![CDATA[Salt & café]]>",
        "Salt &#38;\x01 caf&#xe9;",
    ],
)
@pytest.mark.parametrize("chunk", [7, 2**16])
def test_a_feed_made_by_hand_keeps_its_text(operator, monkeypatch, title, chunk):
    monkeypatch.setattr(xml_items, "_CHUNK", chunk)
    operator.catalog("a", feed(title, before='\n\n\n\n\n\n\n\n<?xml version="1.0"?>'))
    assert stored(operator) == [("1", "Salt & café", "5.00", "")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (feed("Mug")[:-20], "broken or cut short at line 1"),
        (feed("&a;", before='<!DOCTYPE rss [<!ENTITY a "aaaa">]>'), "declares entities"),
        (feed("<x>" * 60 + "</x>" * 60), "nested more than 50"),
        (feed("<x/>" * 20_000), "Over 20,000 XML elements"),
        ("<html><body>Sign in</body></html>", "no item, entry or product"),
    ],
    ids=["cut short", "entities", "depth", "width", "a web page"],
)
def test_an_unusable_feed_is_refused_by_its_cause(operator, content, cause):
    with pytest.raises(CommandError, match=cause):
        operator.catalog("a", content)
    assert not Shop.objects.exists()


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Crème brûlée très légère à thé", "cp1252"), ("Чайник электрический белый", "cp1251")],
)
def test_accents_that_come_only_late_in_a_file_are_read(operator, title, encoding):
    rows = "".join(f"{n},Item {n},5,{'lorem ipsum ' * 50}\n" for n in range(500))
    rows += "".join(f"x{n},{title},5,\n" for n in range(20))
    operator.catalog("a", f"sku,title,price,description\n{rows}".encode(encoding))
    assert stored(operator)[-1][1] == title


def test_a_heading_that_spans_two_columns_is_joined_with_the_row_below(operator):
    report = operator.catalog("a", "Code;Name;Price;;Stock\n;;net;gross;\n1;Mug;10;12;4\n")
    assert (report["rows"], stored(operator)) == (1, [("1", "Mug", "12.00", "4")])


@pytest.mark.parametrize(
    "price",
    ['<price currency="JPY">1000</price>', "<price>1000</price><currencyId>JPY</currencyId>"],
)
def test_xml_in_another_currency_is_refused(operator, price):
    item = "<product><sku>{}</sku><name>Mug</name>{}</product>"
    operator.catalog(
        "a", f"<products>{item.format(1, price)}{item.format(2, '<price>5</price>')}</products>"
    )
    assert [row[0] for row in stored(operator)] == ["2"]
