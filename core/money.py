"""Money is an integer number of the currency's minor units."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property, lru_cache

from babel.numbers import format_currency, get_currency_precision, get_currency_symbol

from core.locales import language, locale_of
from core.store import current_store


@dataclass(frozen=True)
class Currency:
    code: str

    @cached_property
    def decimals(self) -> int:
        return get_currency_precision(self.code)

    def to_minor(self, amount: Decimal) -> int:
        return int(amount.scaleb(self.decimals).to_integral_value(ROUND_HALF_UP))

    def plain(self, minor: int) -> str:
        """The amount as files and the API write it: 1299.50."""
        return f"{Decimal(minor).scaleb(-self.decimals):f}"

    def display(self, minor: int) -> str:
        """The amount as pages show it: $1,299.50."""
        return _display(self, minor, language(), True)

    def display_round(self, minor: int) -> str:
        """A limit or the like, without a fraction if it has none: $500."""
        return _display(self, minor, language(), minor % 10**self.decimals > 0)


def _display(currency: Currency, minor: int, code: str, with_fraction: bool) -> str:
    digits = f"{abs(minor):0{currency.decimals + 1}}"
    return _shape(currency, "-" * (minor < 0) + "1" * len(digits), code, with_fraction).format(
        *digits
    )


@lru_cache(maxsize=1000)
def _shape(currency: Currency, ones: str, code: str, with_fraction: bool) -> str:
    """With a gap for each digit. Babel is slow, and writes amounts of one length alike."""
    locale, amount = locale_of(code), Decimal(currency.plain(int(ones)))
    whole = (
        None if with_fraction else locale.currency_formats["standard"].pattern.replace(".00", "")
    )
    text = format_currency(amount, currency.code, whole, locale, currency_digits=with_fraction)
    symbol = get_currency_symbol(currency.code, locale)
    if locale.text_direction == "rtl" and symbol[0].isascii() and symbol[0].isalpha():
        text = text.replace(symbol, f"{symbol}\N{LEFT-TO-RIGHT MARK}")  # or US$ shows as $US
    return text.replace("1", "{}")


_currency = lru_cache(Currency)


def store_currency() -> Currency:
    return _currency(current_store.get().currency)
