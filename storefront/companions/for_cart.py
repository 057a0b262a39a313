"""The cart's suggestions, for its page and the API alike."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from orders.checkout.quoting import Quote, QuotedLine, QuotedPart, quote_part
from recommend.cart import Line, Suggestions
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.reasons import Why
from shops.delivery.coverage import coverage_of
from shops.delivery.zones import Destination
from storefront.card_grid import Note
from storefront.cards import Card
from storefront.cart.buttons import AddForms
from storefront.cart.deliveries import free_from
from storefront.companions.picks import Pick, buttons, picks


class Saving(StrEnum):
    """What adding one does to the delivery that is chosen for its shop."""

    MAKES_FREE = "makes_free"
    NO_EXTRA_CHARGE = "no_extra_charge"


class Suggestion(NamedTuple):
    pick: Pick
    saving: Saving | None


def ranking_for(
    lists: Lists, now: Quote, oldest_first: Sequence[int], *, limit: int, offset: int = 0
) -> Ranking:
    """`oldest_first` are the cart's offers."""
    offers = {line.offer.id: line.offer for line in now.lines}
    shop_ids = _serving(now).keys()
    lines = [
        Line(offer.listing__product, offer.shop if offer.shop in shop_ids else 0)
        for id_ in oldest_first
        if (offer := offers.get(id_))
    ]
    gaps = {part.shop_id: least - part.goods for part in now.parts if (least := free_from(part))}
    return Suggestions(lists, lines, gaps).ranking(limit=limit, offset=offset)


def suggestions(cards: Sequence[Card], now: Quote, place: Destination) -> list[Suggestion]:
    """Each with an offer that can come, and a reason that holds for that offer."""
    parts, found = _serving(now), []
    for pick in picks(cards, coverage_of(place), parts):
        if part := parts.get(pick.offer.shop):
            after = _with_one_more(part, pick, place)
            if not after.problem:
                found.append(Suggestion(pick, _saving(part, after)))
        elif not (pick.card.reason and pick.card.reason.code is Why.SHOP_IN_CART):
            found.append(Suggestion(pick, None))
    return found


def suggestions_context(found: Sequence[Suggestion], forms: AddForms) -> dict[str, Any]:
    notes = {
        Saving.MAKES_FREE: Note(_("Makes this shop's delivery free"), "fallen"),
        Saving.NO_EXTRA_CHARGE: Note(_("No extra delivery charge"), ""),
    }
    return {
        "cards": [pick.card for pick, _saving in found],
        "own_prices": True,
        "card_notes": {pick.card.id: notes[saving] for pick, saving in found if saving},
        "ways_to_buy": buttons([each.pick for each in found], forms),
    }


def _serving(now: Quote) -> dict[int, QuotedPart]:
    """By shop, the parts that can get to the shopper."""
    return {part.shop_id: part for part in now.parts if part.delivery or not part.rules}


def _with_one_more(part: QuotedPart, pick: Pick, place: Destination) -> QuotedPart:
    rule_id = part.delivery.rule.id if part.delivery else None
    return quote_part([*part.lines, QuotedLine(pick.offer, 1)], part.rules, place, rule_id)


def _saving(before: QuotedPart, after: QuotedPart) -> Saving | None:
    if not before.delivery or before.is_pickup or after.charge > before.charge:
        return None
    return Saving.MAKES_FREE if before.charge and not after.charge else Saving.NO_EXTRA_CHARGE
