"""Price suggestions, worked out when asked for from the live model and the catalog as it is."""

from dataclasses import dataclass

from core.money import store_currency
from pricing.advice import Basis, advise
from pricing.model import live_pricing
from pricing.offers import priced_offers
from pricing.policy.plans import Obstacle
from shops.models import Shop

_STRENGTH = {basis: rank for rank, basis in enumerate(Basis)}


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Money is in minor units. To keep the price, `suggested_price` equals it."""

    offer_id: int
    sku: str
    title: str
    product_id: int
    price: int
    suggested_price: int
    rival_price: int | None
    basis: Basis
    reason: str

    @property
    def is_change(self) -> bool:
        return self.suggested_price != self.price


def suggest_prices(shop: Shop) -> list[Suggestion]:
    """One for each priced offer, in the catalog's order."""
    model, money = live_pricing.get(), store_currency().display
    suggestions = []
    for offer in priced_offers(shop.id):
        advice = advise(offer.terms, model.plan(offer.id) if model else Obstacle.FEW_SALES, money)
        suggestions.append(
            Suggestion(
                offer_id=offer.id,
                sku=offer.sku,
                title=offer.title,
                product_id=offer.product_id,
                price=offer.terms.price,
                suggested_price=advice.price,
                rival_price=offer.terms.rival_price,
                basis=advice.basis,
                reason=advice.reason,
            )
        )
    return suggestions


def review_order(suggestion: Suggestion) -> tuple[bool, int]:
    """Sorts changes first, and the demand model's before the rule's."""
    return not suggestion.is_change, _STRENGTH[suggestion.basis]
