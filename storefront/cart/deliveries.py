"""How each shop's part of a cart gets to the shopper, in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from core.money import store_currency
from orders.checkout.quoting import Problem, QuotedPart
from shops.delivery.destination import country_name
from shops.delivery.options import DeliveryOption
from shops.delivery.zones import Destination
from storefront.product.delivery import Reach, quote


@dataclass(frozen=True, slots=True)
class Way:
    rule_id: str
    name: str
    time: str
    note: str
    charge: str
    is_free: bool
    is_chosen: bool


@dataclass(frozen=True, slots=True)
class FreeDelivery:
    text: str
    share: str  # of the way there, from 0 to 1


@dataclass(frozen=True, slots=True)
class Delivery:
    ways: list[Way]
    warning: str
    note: str
    needs_place: bool  # another or a fuller address could change the answer
    missing: tuple[str, ...]  # the parts of the address that could change a charge
    must_ask: bool  # for a town or a postcode, without which the shop does not deliver
    is_choice_gone: bool
    free: FreeDelivery | None


def delivery_of(part: QuotedPart, place: Destination) -> Delivery:
    reach = quote(part.rules, place, part.goods)  # for a parcel that is not bulky
    is_delivered = any(not each.rule.is_pickup for each in part.options)
    obstacle = (
        "" if is_delivered or not part.rules else _obstacle(reach.reach, reach.missing, place)
    )
    warning, note = "", obstacle
    if not part.rules:
        note = _("This shop states no delivery charge, so none is added.")
    elif part.problem is Problem.NO_DELIVERY:
        warning, note = obstacle, ""
    elif part.problem is Problem.CHOICE_GONE:
        warning = _("The delivery that you chose is no longer available. Please check this one.")
    return Delivery(
        ways=[_way(each, is_chosen=each is part.delivery) for each in part.options],
        warning=warning,
        note=note,
        needs_place=bool(obstacle),
        missing=reach.missing,
        must_ask=reach.reach is Reach.NEEDS_ADDRESS and not part.options,
        is_choice_gone=part.problem is Problem.CHOICE_GONE,
        free=_free_delivery(part),
    )


def total_charge_text(parts: Sequence[QuotedPart]) -> str:
    """It is called free only if every shop says so."""
    charge = sum(each.charge for each in parts)
    if not charge and any(each.problem is Problem.NO_DELIVERY for each in parts):
        return _("Not known yet")
    is_stated = all(each.delivery for each in parts)
    return charge_text(charge) if is_stated else store_currency().display(charge)


def charge_text(charge: int) -> str:
    return store_currency().display(charge) if charge else _("Free")


def _way(option: DeliveryOption, *, is_chosen: bool) -> Way:
    rule, days = option.rule, option.rule.days_text
    return Way(
        rule_id=str(rule.id),
        name=rule.name,
        time=_("Pick-up: %(days)s") % {"days": days} if rule.is_pickup else days,
        note=rule.note,
        charge=charge_text(option.charge),
        is_free=not option.charge,
        is_chosen=is_chosen,
    )


def _obstacle(reach: Reach, missing: tuple[str, ...], place: Destination) -> str:
    if reach is Reach.DELIVERS:
        return _("This shop does not deliver bulky items to you.")
    if missing == ("town",):
        return _("Enter your town to see if this shop delivers to you.")
    if missing == ("postcode",):
        return _("Enter your postcode to see if this shop delivers to you.")
    if missing:
        return _("Enter your town and postcode to see if this shop delivers to you.")
    if place.town or place.postcode:
        return _("This shop does not deliver to your address.")
    country = country_name(place.country)
    return _("This shop does not deliver to %(country)s.") % {"country": country}


def free_from(part: QuotedPart) -> int | None:
    """The nearest sum from which a delivery costs nothing. A bulky item's charge always stays."""
    deliveries = [each for each in part.options if not each.rule.is_pickup]
    has_bulky = any(line.offer.is_bulky for line in part.lines)
    sums = [
        each.rule.free_from
        for each in deliveries
        if each.rule.free_from and not (has_bulky and each.rule.per_bulky_item)
    ]
    return min(sums) if sums and all(each.charge for each in deliveries) else None


def _free_delivery(part: QuotedPart) -> FreeDelivery | None:
    if not (least := free_from(part)):
        return None
    amount = store_currency().display(least - part.goods)
    text = _("Add %(amount)s more from this shop for free delivery") % {"amount": amount}
    return FreeDelivery(text, f"{part.goods / least:.2f}")
