"""What narrows a list, each with the address that takes it away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from core.locales import number
from storefront.results.addresses import address
from storefront.results.listing import Listing
from storefront.results.wording import Understood, attribute_name, named, price_range


@dataclass(frozen=True)
class Chip:
    label: str
    url: str
    is_dropped: bool = False


def wish_chips(listing: Listing, wishes: Sequence[Understood]) -> list[Chip]:
    asked = listing.asked
    return [
        Chip(each.label, address(replace(asked, query=each.query_without)), each.is_dropped)
        for each in wishes
    ]


def filter_chips(listing: Listing) -> Iterator[Chip]:
    asked, filters = listing.asked, listing.asked.filters
    if filters.category:
        yield Chip(filters.category.name, address(asked, category=None))
    shop_names = {each.slug: each.name for each in listing.narrowing.sellers}
    for slug in filters.shops:
        others = tuple(each for each in filters.shops if each != slug)
        yield Chip(named(_("Shop"), shop_names.get(slug, slug)), address(asked, shops=others))
    if filters.min_price is not None or filters.max_price is not None:
        label = price_range(filters.min_price, filters.max_price)
        yield Chip(label, address(asked, min_price=None, max_price=None))
    if filters.rating:
        yield Chip(stars_and_up(filters.rating), address(asked, rating=None))
    if filters.in_stock:
        yield Chip(_("In stock"), address(asked, in_stock=False))
    for name, values in filters.specs.items():
        for value in values:
            rest = {**filters.specs, name: [each for each in values if each != value]}
            yield Chip(named(attribute_name(name), value), address(asked, specs=rest))


def stars_and_up(least: int) -> str:
    return _("★ %(stars)s and up") % {"stars": number(least)}
