"""Keeps a page with many variants short: one variant's offers, and links to the others."""

from collections import defaultdict
from dataclasses import dataclass, field

from catalog.attributes import likeness
from catalog.models import Offer
from storefront.product.offers import ShownOffer, by_variant

MOST_OFFERS_UNSORTED = 6


@dataclass(frozen=True)
class Value:
    text: str
    offer_id: int
    in_stock: bool
    is_chosen: bool


@dataclass(frozen=True)
class Picker:
    name: str
    values: list[Value]


@dataclass(frozen=True)
class Variant:
    name: str
    best: Offer
    shop_count: int


@dataclass(frozen=True)
class Choice:
    offers: list[ShownOffer]
    name: str = ""
    pickers: list[Picker] = field(default_factory=list)
    # The best offer of each shop that lacks this variant, so that every shop is on the page.
    elsewhere: list[ShownOffer] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)


def choose(offers: list[ShownOffer], chosen: ShownOffer | None) -> Choice:
    """`offers` are sorted best first. Unless one is chosen, the best one's variant is shown."""
    variants = by_variant(offers)
    if len(variants) < 2 or len(offers) <= MOST_OFFERS_UNSORTED:
        return Choice(offers)
    chosen = chosen or offers[0]
    shown = variants[chosen.likeness]
    best_by_shop: dict[int, ShownOffer] = {}
    for each in (*shown, *offers):
        best_by_shop.setdefault(each.offer.shop_id, each)
    # In the order in which shops list them, which is S, M, L rather than by price.
    listed = sorted(variants.values(), key=lambda alike: min(each.offer.id for each in alike))
    return Choice(
        offers=shown,
        name=_name(chosen.offer),
        pickers=_pickers([alike[0] for alike in listed], chosen),
        elsewhere=[each for each in best_by_shop.values() if each.likeness != chosen.likeness],
        variants=[
            Variant(
                _name(alike[0].offer) or "No options stated",
                alike[0].offer,
                len({each.offer.shop_id for each in alike}),
            )
            for alike in listed
        ],
    )


def _name(offer: Offer) -> str:
    return " / ".join(offer.options.values())


def _pickers(variants: list[ShownOffer], chosen: ShownOffer) -> list[Picker]:
    """Each value leads to the variant that has it and is otherwise most like the chosen one."""
    names: dict[str, str] = {}
    having: dict[str, dict[str, list[tuple[str, ShownOffer]]]] = defaultdict(dict)
    for variant in variants:
        for name, text in variant.offer.options.items():
            for name_key, value_key in likeness({name: text}):
                names.setdefault(name_key, name)
                having[name_key].setdefault(value_key, []).append((text, variant))

    def value(candidates: list[tuple[str, ShownOffer]]) -> Value:
        nearest = min(
            (variant for _, variant in candidates),
            key=lambda each: (len(each.likeness ^ chosen.likeness), not each.offer.in_stock),
        )
        is_chosen = nearest.likeness == chosen.likeness
        return Value(candidates[0][0], nearest.offer.id, nearest.offer.in_stock, is_chosen)

    return [
        Picker(names[key], [value(candidates) for candidates in values.values()])
        for key, values in having.items()
        if len(values) > 1
    ]
