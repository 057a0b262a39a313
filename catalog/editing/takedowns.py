"""The operator takes a listing out of the store. Only the operator can bring it back."""

from django.utils.translation import gettext

from catalog.cards import catalog_write, refresh_cards
from catalog.matching.products import regroup
from catalog.models import Listing, Offer
from catalog.price_log import log_visibility
from core.errors import RefusalError
from core.locales import in_store_language
from core.sentences import fill
from shops.mail import tell_owners

MAX_REASON_LENGTH = 300


def take_down(listing_id: int, reason: str) -> None:
    reason = " ".join(reason.replace("\0", " ").split())
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        raise RefusalError(
            fill(
                gettext("Give the seller a reason, of up to %(most)s characters."),
                most=MAX_REASON_LENGTH,
            )
        )
    if listing := _set_takedown(listing_id, reason):
        with in_store_language():
            tell_owners(
                listing.shop,
                fill(gettext("Taken down: %(title)s"), title=listing.title[:80]),
                fill(
                    gettext(
                        "The operator has taken down a listing of %(shop)s:\n\n%(title)s\n\nThe "
                        "reason: %(reason)s\n\nShoppers no longer see it. You can still edit it, "
                        "but only the operator can bring it back."
                    ),
                    shop=listing.shop.name,
                    title=listing.title,
                    reason=reason,
                ),
            )


def restore_listing(listing_id: int) -> None:
    if listing := _set_takedown(listing_id, ""):
        with in_store_language():
            tell_owners(
                listing.shop,
                fill(gettext("Restored: %(title)s"), title=listing.title[:80]),
                fill(
                    gettext("The operator has restored a listing of %(shop)s:\n\n%(title)s"),
                    shop=listing.shop.name,
                    title=listing.title,
                ),
            )


def _set_takedown(listing_id: int, reason: str) -> Listing | None:
    """Gives the listing, unless nothing changed."""
    with catalog_write():
        listings = Listing.objects.filter(id=listing_id)
        if not listings.exclude(takedown=reason).update(takedown=reason):
            return None
        products = regroup({listing_id}).union(listings.values_list("product", flat=True))
        log_visibility(Offer.objects.filter(listing=listing_id))
        refresh_cards(products, reworded=products)
        return listings.select_related("shop").get()
