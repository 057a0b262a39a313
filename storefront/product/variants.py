"""A page shows one variant's offers, and links to the others."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from catalog.attributes import likeness
from storefront.product.offers import ShownOffer, by_variant

_MOST_ELSEWHERE = 5
_MOST_SPECS = 30
_LONGEST_SPEC = 400


class Value(NamedTuple):
    text: str
    offer_id: str
    in_stock: bool
    is_chosen: bool


class Picker(NamedTuple):
    name: str
    values: list[Value]

    @property
    def chosen(self) -> str:
        return next((value.text for value in self.values if value.is_chosen), "")


@dataclass(frozen=True)
class Choice:
    offers: list[ShownOffer]
    pickers: list[Picker] = field(default_factory=list)
    # An offer from each of a few shops that lack this variant, or they would go unnoticed.
    elsewhere: list[ShownOffer] = field(default_factory=list)
    # The cheapest offer of each variant, if there are several.
    variants: list[ShownOffer] = field(default_factory=list)

    @property
    def pickers_show_all(self) -> bool:
        linked = {value.offer_id for picker in self.pickers for value in picker.values}
        return len(linked) == len(self.variants)


def best_fit(offers: Sequence[ShownOffer], specs: Sequence[str], shop: str) -> ShownOffer | None:
    """Of this shop's offers, if it has any, the first with most of the specs, such as "Size:XL"."""
    pairs = (each.partition(":") for each in specs[:_MOST_SPECS] if len(each) <= _LONGEST_SPEC)
    wanted = {option for name, _, value in pairs for option in likeness({name: value})}
    own = [each for each in offers if each.offer.shop__slug == shop]
    fitting = own or [each for each in offers if each.likeness & wanted]
    return max(fitting, key=lambda each: len(each.likeness & wanted), default=None)


def choose(offers: list[ShownOffer], chosen: ShownOffer | None) -> Choice:
    """Unless an offer is chosen, the variant is that of the first, whose price the card shows."""
    variants = by_variant(offers)
    if len(variants) < 2:
        return Choice(offers)
    chosen = chosen or offers[0]
    shown = variants[chosen.likeness]
    # In the order in which shops list them, which is S, M, L rather than by price.
    listed = sorted(variants.values(), key=lambda alike: min(each.offer.id for each in alike))
    cheapest = [alike[0] for alike in listed]
    return Choice(
        offers=shown,
        pickers=_pickers(cheapest, chosen),
        elsewhere=_elsewhere(offers, {each.offer.shop for each in shown}),
        variants=cheapest,
    )


def _elsewhere(offers: Sequence[ShownOffer], shops_shown: set[int]) -> list[ShownOffer]:
    by_shop: dict[int, ShownOffer] = {}
    for each in offers:
        if each.offer.shop not in shops_shown:
            by_shop.setdefault(each.offer.shop, each)
    return list(by_shop.values())[:_MOST_ELSEWHERE]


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
        return Value(candidates[0][0], str(nearest.offer.id), nearest.offer.in_stock, is_chosen)

    return [
        Picker(names[key], [value(candidates) for candidates in values.values()])
        for key, values in having.items()
        if len(values) > 1
    ]
