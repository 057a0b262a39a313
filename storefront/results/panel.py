"""The filters beside a list. Their many rows are written here, as a template's loop is slow."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from core.locales import number
from search.facets import Value
from search.specs.glossary import BRAND_NAME
from storefront.departments import category_url
from storefront.results.addresses import address, parameters, plain_price, spec_parameter
from storefront.results.chips import stars_and_up
from storefront.results.listing import Listing
from storefront.results.wording import price_range

_SHOWN_AT_FIRST = 6
_OPEN_AT_FIRST = 3  # attributes
Choice = tuple[str, str]  # a parameter and its value


@dataclass(frozen=True)
class Group:
    title: str
    rows: SafeString
    is_open: bool = True
    is_price: bool = False


class Panel:
    def __init__(self, listing: Listing) -> None:
        self._listing, self._facets = listing, listing.facets
        self._asked, self._filters = listing.asked, listing.asked.filters
        self._more = escape(_("Show more"))
        self._offered: set[Choice] = set()
        self.min_price = plain_price(self._filters.min_price)
        self.max_price = plain_price(self._filters.max_price)
        self.in_stock = mark_safe(
            self._box(
                ("in_stock", "1"), _("In stock"), self._facets.in_stock(), self._filters.in_stock
            )
        )
        self.groups = [group for group in self._groups() if group.rows or group.is_price]
        # What the form has no control for. A chosen value is offered in the catalog's spelling.
        known = {
            spec_parameter(name, value)
            for name, numbers in listing.narrowing.facts.items()
            for value, fact in numbers.items()
            if fact is not None
        }
        self.hidden = [
            each
            for each in parameters(self._asked)
            if each not in self._offered | known and each[0] not in ("min_price", "max_price")
        ]

    def _groups(self) -> Iterator[Group]:
        facets, asked = self._facets, self._asked
        yield Group(_("Category"), self._rows(self._categories()))
        bands = (
            _link(
                address(asked, min_price=band.low, max_price=band.high),
                price_range(band.low, band.high),
                band.count,
            )
            for band in facets.prices()
        )
        yield Group(_("Price"), self._rows(bands), is_price=True)
        yield Group(_("Brand"), self._specs(BRAND_NAME, facets.brands()))
        for place, each in enumerate(facets.attributes()):
            is_open = place < _OPEN_AT_FIRST or any(value.is_chosen for value in each.values)
            yield Group(each.name, self._specs(each.name, each.values), is_open)
        yield Group(_("Rating"), self._rows(self._ratings()))
        if not self._listing.shop:
            shops = facets.shops()
            yield Group(_("Shop"), self._boxes([("shop", each.value) for each in shops], shops))

    def _categories(self) -> Iterator[str]:
        is_browsing = bool(self._listing.category)
        for branch, count in self._facets.categories(descend=not is_browsing):
            if is_browsing:
                url = category_url(branch) + address(self._asked).rstrip("?")
            else:
                url = address(self._asked, category=branch)
            yield _link(url, branch.name, count, follow=is_browsing)

    def _ratings(self) -> Iterator[str]:
        for least, count in self._facets.ratings():
            is_chosen = least == self._filters.rating
            url = address(self._asked, rating=None if is_chosen else least)
            yield _link(url, stars_and_up(least), count, is_chosen=is_chosen)

    def _specs(self, name: str, values: Sequence[Value]) -> SafeString:
        return self._boxes([spec_parameter(name, each.value) for each in values], values)

    def _boxes(self, choices: Sequence[Choice], values: Sequence[Value]) -> SafeString:
        boxes = (
            self._box(choice, each.label, each.count, each.is_chosen)
            for choice, each in zip(choices, values, strict=True)
        )
        return self._rows(boxes, fold=not any(each.is_chosen for each in values[_SHOWN_AT_FIRST:]))

    def _box(self, choice: Choice, label: str, count: int, is_chosen: bool) -> str:
        self._offered.add(choice)
        return (
            f'<label><input type="checkbox" name="{choice[0]}" value="{escape(choice[1])}"'
            f"{' checked' * is_chosen}>{_counted(label, count)}</label>"
        )

    def _rows(self, rows: Iterable[str], *, fold: bool = True) -> SafeString:
        written = list(rows)
        if fold and len(written) > _SHOWN_AT_FIRST + 2:
            written.insert(
                _SHOWN_AT_FIRST, f'<details class="more"><summary>{self._more}</summary>'
            )
            written.append("</details>")
        return mark_safe("".join(written))


def _link(
    url: str, label: str, count: int, *, follow: bool = False, is_chosen: bool = False
) -> str:
    marks = ' rel="nofollow"' * (not follow) + ' aria-current="true"' * is_chosen
    return f'<a href="{escape(url)}"{marks}>{_counted(label, count)}</a>'


def _counted(label: str, count: int) -> str:
    return f"<bdi>{escape(label)}</bdi> <small>{number(count)}</small>"
