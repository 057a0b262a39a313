"""Several products' attributes, lined up by name however each shop spells it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from catalog.attributes import plain_option, tidy_value
from catalog.models import KeptWording, Listing
from storefront.cards import Card

_MOST_VALUES_SHOWN = 12


@dataclass(frozen=True)
class Row:
    name: str
    cells: list[str]  # one a product, empty where it says nothing
    differs: bool


def specification_rows(cards: Sequence[Card], offers: Mapping[int, Sequence[Any]]) -> list[Row]:
    """Those that most of the products have come first."""
    product_ids = [card.id for card in cards]
    brands = [(card.id, _("Brand"), card.brand) for card in cards]
    names: dict[str, str] = {}
    # By plain name, then by product: each plain value, and how it is written.
    table = defaultdict[str, dict[int, dict[str, str]]](dict)
    for product_id, name, value in (*brands, *_attributes(product_ids), *_options(offers)):
        if value:
            plain_name, plain_value = plain_option(name.rstrip(": "), value)
            names.setdefault(plain_name, name.rstrip(": "))
            values = table[plain_name].setdefault(product_id, {})
            values.setdefault(plain_value, tidy_value(value))
    rows = []
    for plain_name, by_product in sorted(table.items(), key=lambda each: -len(each[1])):
        cells = [by_product.get(id_, {}) for id_ in product_ids]
        differs = any(cell.keys() != cells[0].keys() for cell in cells)
        rows.append(Row(names[plain_name], [_listed([*cell.values()]) for cell in cells], differs))
    return rows


def _attributes(product_ids: Sequence[int]) -> Iterator[tuple[int, str, str]]:
    """As each product's own page gives them: a page that listings share keeps its wording."""
    listings = defaultdict(list)
    public = Listing.objects.public().filter(product__in=product_ids)
    for listing in public.values("product", "model", "attributes"):
        listings[listing["product"]].append(listing)
    wordings: dict[int, dict[str, Any]] = {id_: dict(its[0]) for id_, its in listings.items()}
    shared = KeptWording.objects.filter(product__in=[i for i in listings if len(listings[i]) > 1])
    for id_, parts in shared.values_list("product", "parts"):
        wordings[id_] = {name: value for name, (_giver, value) in parts.items()}
    for id_ in product_ids:
        wording = wordings.get(id_, {})
        yield id_, _("Model"), wording.get("model", "")
        for name, value in wording.get("attributes", {}).items():
            yield id_, name, value


def _options(offers: Mapping[int, Sequence[Any]]) -> Iterator[tuple[int, str, str]]:
    """The colours, sizes and the like that are on offer."""
    for id_, its_offers in offers.items():
        for offer in its_offers:
            for name, value in offer.options.items():
                yield id_, name, value


def _listed(values: list[str]) -> str:
    return " · ".join(values[:_MOST_VALUES_SHOWN] + ["…"] * (len(values) > _MOST_VALUES_SHOWN))
