from decimal import Decimal

import pytest
from babel.numbers import format_currency, format_decimal
from django.core.management.base import CommandError
from django.utils.translation import override
from hypothesis import given
from hypothesis import strategies as st

from core.money import Currency
from core.tables.cells import CellError
from core.tables.dates import Moment
from core.tables.numbers import Count, Money

CURRENCIES = st.sampled_from([Currency("JPY"), Currency("USD"), Currency("KWD")])
AMOUNTS = st.lists(st.integers(0, 10**11), min_size=1, max_size=5)


def read_column(reader, cells):
    for row, cell in enumerate(cells):
        reader.observe(cell, row)
    reader.settle("price", [reader])
    return [reader.read(cell) for cell in cells]


@given(CURRENCIES, AMOUNTS)
def test_exported_amounts_read_back_exactly(currency, amounts):
    assert read_column(Money(currency), [currency.plain(each) for each in amounts]) == amounts


@given(AMOUNTS, st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "en_IN"]))
def test_amounts_read_the_same_in_any_locale(amounts, locale):
    pattern = "#,##,##0.00" if locale == "en_IN" else "#,##0.00"
    cells = [format_decimal(Decimal(each) / 100, pattern, locale) for each in amounts]
    assert read_column(Money(Currency("USD")), cells) == amounts


@given(st.text("0123456789.,-+eE$ '/:TZ", min_size=1) | st.text(min_size=1))
def test_any_cell_gives_a_value_or_a_reason(cell):
    for reader in (Money(Currency("USD")), Count(), Moment()):
        try:
            value = reader.read(cell)
        except CellError as error:
            reason = str(error)
        else:
            reason = None
            assert value is None or any(map(str.isdigit, cell))
        assert reason != ""


@pytest.mark.parametrize(
    ("code", "cell", "exported", "shown"),
    [
        ("JPY", "¥1,200", "1200", "¥1,200"),
        ("SEK", "1 200,50 kr", "1200.50", "SEK1,200.50"),
        ("KWD", "1.250", "1.250", "KWD1.250"),
        ("USD", "0.995", "1.00", "$1.00"),
    ],
)
def test_a_store_keeps_its_own_currency(operator, client, settings, code, cell, exported, shown):
    settings.CURRENCY = code
    operator.catalog("a", [{"sku": "1", "title": "Mug", "price": cell}])
    assert operator.export("catalog", "--shop", "a")[0]["price"] == exported
    assert shown in client.get("/").text


def test_the_currency_is_fixed_once_the_store_exists(operator, settings):
    operator.catalog("a", "sku,title,price\n1,Mug,5\n")
    settings.CURRENCY = "JPY"
    with pytest.raises(CommandError, match="keeps its money in USD"):
        operator.catalog("a", "sku,title,price\n1,Mug,500\n")


@given(CURRENCIES, st.integers(-(10**14), 10**14), st.sampled_from(["en", "de", "hi", "ar"]))
def test_pages_write_an_amount_as_its_locale_does(currency, minor, code):
    expected = format_currency(Decimal(currency.plain(minor)), currency.code, locale=code)
    with override(code):
        assert currency.display(minor).replace("\N{LEFT-TO-RIGHT MARK}", "") == expected.replace(
            "\N{LEFT-TO-RIGHT MARK}", ""
        )
