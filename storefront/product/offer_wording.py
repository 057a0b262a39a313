"""Offers in words: the rows of the page, and the reason for the best."""

from dataclasses import dataclass
from functools import lru_cache

from django.urls import reverse
from django.utils.html import conditional_escape, escape, format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from catalog.models import Offer
from core.locales import language, number
from core.money import store_currency
from core.templatetags.formats import stars
from reviews.grades.wording import grade_tag
from shops.delivery.destination import country_name
from shops.delivery.options import Basket, DeliveryOption, delivery_options
from shops.models import DeliveryRule, Shop
from storefront.cards import picture_url
from storefront.product.best_offer import CONDITIONS, Reason, Stock, Verdict
from storefront.product.delivery import Reach
from storefront.product.offers import Comparison, ShownOffer

_FEW_LEFT = 5


@dataclass(frozen=True, slots=True)
class OfferRow:
    id: str
    is_available: bool
    shop_name: str
    shop_url: str
    shop_stars: str
    shop_ratings: str
    shop_grade: str
    title: str  # unless it is the page's
    picture: str | None
    options: str
    price: str
    price_note: str
    was: str
    condition: str
    is_new: bool
    stock: str
    stock_kind: str
    delivery: str
    delivery_kind: str
    other_ways: list[str]
    promises: list[str]


def offer_row(shown: ShownOffer, *, page_title: str, with_options: bool = False) -> OfferRow:
    offer, rating, money = shown.offer, shown.shop_rating, store_currency().display
    return OfferRow(
        id=str(offer.id),
        is_available=offer.in_stock and shown.quote.reach is not Reach.DOES_NOT_DELIVER,
        shop_name=offer.shop__name,
        shop_url=shop_url(offer.shop__slug),
        shop_stars=stars(rating) if rating else "",
        shop_ratings=shop_ratings(offer.shop__rating_count),
        shop_grade=grade_tag(offer.shop__grade),
        title="" if shown.title == page_title else shown.title,
        picture=picture_url(shown.picture or "", "small"),
        options=variant_name(shown) if with_options else "",
        price=money(shown.terms.total),
        price_note=_price_note(shown),
        was=_was(shown),
        condition=condition_name(offer.condition),
        is_new=offer.condition == CONDITIONS[0],
        stock=_stock(shown),
        stock_kind=shown.terms.stock,
        delivery=_delivery(shown),
        delivery_kind=shown.quote.reach,
        other_ways=_other_ways(shown),
        promises=[_warranty(shown.warranty), _returns(offer.shop__return_days)],
    )


def variant_name(shown: ShownOffer) -> str:
    return " / ".join(filter(None, shown.offer.options.values())) or _("No options stated")


def condition_name(condition: str) -> str:
    return str(Offer.Condition(condition).label)


def badge(verdict: Verdict) -> str:
    if verdict.best.condition == "used":
        return _("Best used offer")
    if verdict.best.condition == "refurbished":
        return _("Best refurbished offer")
    return _("Best offer")


def reason(comparison: Comparison) -> str:
    """Why the best is the best, and why any that look cheaper are not."""
    if not (verdict := comparison.verdict):
        return ""
    conditions = {each.offer.condition for each in comparison.offers}
    best, sentences = verdict.best, [_main_reason(verdict, is_mixed=len(conditions) > 1)]
    if verdict.is_personal:
        sentences.append(_("Your ratings of shops decided between equal offers."))
    cheaper = [
        each
        for each in comparison.offers
        if each.terms.stock is Stock.IN_STOCK and each.terms.total < best.total
    ]
    if verdict.reason is not Reason.LOWEST_PRICE and any(  # whose own sentence says "in stock"
        each.terms.stock is not Stock.IN_STOCK and each.terms.total < best.total
        for each in comparison.offers
    ):
        sentences.append(_("Offers that are out of stock or on back order were left out."))
    if any(each.terms.reach is not best.reach for each in cheaper):
        sentences.append(
            _("Offers with no known delivery to you were left out.")
            if best.reach is Reach.DELIVERS
            else _("Shops whose delivery does not cover your address were left out.")
        )
    if any(each.terms.reach is best.reach and _is_more_worn(each, verdict) for each in cheaper):
        sentences.append(
            _("Used or refurbished offers cost less, but new ones come first.")
            if best.condition == CONDITIONS[0]
            else _("Used offers cost less, but refurbished ones come first.")
        )
    return " ".join(sentences)


def why_none_is_best(comparison: Comparison) -> str:
    if comparison.verdict:
        return ""
    reaches = {each.terms.reach for each in comparison.offers if each.terms.stock is Stock.IN_STOCK}
    if not reaches:
        return _("No shop has this in stock at the moment.")
    if Reach.NEEDS_ADDRESS in reaches:
        return _("Complete your address to see which shops deliver to you.")
    return _("No shop that has this in stock delivers to you.")


def _is_more_worn(shown: ShownOffer, verdict: Verdict) -> bool:
    return CONDITIONS.index(shown.offer.condition) > CONDITIONS.index(verdict.best.condition)


def _main_reason(verdict: Verdict, *, is_mixed: bool) -> str:
    extra = {"amount": store_currency().display(verdict.extra)}
    match verdict.reason:
        case Reason.ONLY_OFFER:
            return _("The only offer at the moment.")
        case Reason.BETTER_GRADED:
            return _better_graded(verdict) % extra
        case Reason.BETTER_RATED if verdict.extra:
            words = _(
                "Only %(amount)s more than the cheapest, and verified buyers rate its shop higher."
            )
            return words % extra
        case Reason.BETTER_RATED:
            return _("As cheap as any other, and verified buyers rate its shop higher.")
        case Reason.FASTER if verdict.extra:
            return _("Only %(amount)s more than the cheapest, and it arrives days sooner.") % extra
        case Reason.FASTER:
            return _("As cheap as any other, and it arrives sooner.")
        case Reason.SAME_PRICE:
            return _("It shares the lowest price with another offer.")
    if verdict.best.reach is Reach.DELIVERS:
        if is_mixed:
            return _("The lowest price with delivery of those in stock in this condition.")
        return _("The lowest price with delivery of the offers in stock.")
    if is_mixed:
        return _("The lowest price before delivery of those in stock in this condition.")
    return _("The lowest price before delivery of the offers in stock.")


def _better_graded(verdict: Verdict) -> str:
    """A shop that is not graded good can only have won against one that is graded bad."""
    if verdict.best.grade == Shop.Grade.GOOD:
        if verdict.extra:
            return _("Only %(amount)s more than the cheapest, from a shop graded good.")
        return _("As cheap as any other, from a shop graded good.")
    if verdict.extra:
        return _("Only %(amount)s more than the cheapest, whose shop is graded bad.")
    return _("As cheap as another offer, whose shop is graded bad.")


def _price_note(shown: ShownOffer) -> str:
    if not (way := shown.quote.cheapest):
        return _("without delivery")
    if not way.charge:
        return _("with free delivery")
    money = store_currency().display
    amounts = {"price": money(shown.offer.price), "charge": money(way.charge)}
    if shown.offer.is_bulky and way.rule.per_bulky_item:
        return _("%(price)s + %(charge)s bulky delivery") % amounts
    return _("%(price)s + %(charge)s delivery") % amounts


def _was(shown: ShownOffer) -> str:
    """Both prices are named, as the large figure beside them may include delivery."""
    if not shown.was_price:
        return ""
    money = store_currency().display
    was = format_html("<s>{}</s>", money(shown.was_price))
    if shown.terms.total == shown.offer.price:
        return _html(_("Was %(was)s"), was=was)
    return _html(_("Was %(was)s, now %(now)s"), was=was, now=money(shown.offer.price))


def _stock(shown: ShownOffer) -> str:
    if shown.terms.stock is Stock.OUT_OF_STOCK:
        return _("Out of stock")
    if shown.terms.stock is Stock.BACKORDER:
        return _("On back order")
    if (left := shown.unreserved) and left <= _FEW_LEFT:
        text = ngettext("%(count)s left in stock", "%(count)s left in stock", left)
        return text % {"count": number(left)}
    return _("In stock")


def _delivery(shown: ShownOffer) -> str:
    quote, place = shown.quote, shown.place
    if quote.cheapest:
        days = {"days": _days(quote.cheapest)}
        if shown.terms.stock is Stock.IN_STOCK:
            return _("Delivery: %(days)s") % days
        return _("Delivery once it is in stock: %(days)s") % days
    if quote.reach is Reach.NOT_STATED:
        return _("Delivery not stated")
    if quote.reach is Reach.PICKUP_ONLY:
        return _("Pick-up only")
    if quote.missing == ("town",):
        return _("Enter your town to see if it delivers to you")
    if quote.missing == ("postcode",):
        return _("Enter your postcode to see if it delivers to you")
    if quote.missing:
        return _("Enter your town and postcode to see if it delivers to you")
    if shown.offer.is_bulky and delivery_options(shown.rules, place, Basket(shown.offer.price)):
        return _("Does not deliver bulky items to you")
    if place.town or place.postcode:
        return _("Does not deliver to your address")
    return _("Does not deliver to %(country)s") % {"country": country_name(place.country)}


def _other_ways(shown: ShownOffer) -> list[str]:
    ways = []
    if way := shown.quote.fastest:
        ways.append(_("Faster (%(charge)s): %(days)s") % {"days": _days(way), "charge": _fee(way)})
    if way := shown.quote.pickup:
        ways.append(
            _html(
                _("Pick-up (%(charge)s): %(place)s"),
                place=format_html("<bdi>{}</bdi>", way.rule.note or way.rule.name),
                charge=_fee(way),
            )
        )
    return ways


def _fee(way: DeliveryOption) -> str:
    return store_currency().display(way.charge) if way.charge else _("no charge")


def _warranty(text: str) -> str:
    if not text:
        return _("No warranty stated")
    return _html(_("Warranty: %(length)s"), length=format_html("<bdi>{}</bdi>", text))


def _returns(days: int | None) -> str:
    if days is None:
        return _("No return period stated")
    if not days:
        return _("No returns")
    text = ngettext("Returns within %(count)s day", "Returns within %(count)s days", days)
    return text % {"count": number(days)}


def shop_ratings(count: int) -> str:
    if not count:
        return _("No ratings yet")
    text = ngettext("%(count)s shop rating", "%(count)s shop ratings", count)
    return text % {"count": number(count)}


def _days(way: DeliveryOption) -> str:
    return _days_text(way.rule.min_days, way.rule.max_days, language())


def _html(sentence: str, **parts: str) -> str:
    escaped = {name: conditional_escape(part) for name, part in parts.items()}
    return mark_safe(escape(sentence) % escaped)


@lru_cache(maxsize=1000)
def _days_text(fewest: int, most: int, _language: str) -> str:
    return DeliveryRule(min_days=fewest, max_days=most).days_text


@lru_cache(maxsize=10_000)
def shop_url(slug: str) -> str:
    return reverse("shop", args=[slug])
