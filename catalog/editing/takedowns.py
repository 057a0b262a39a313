"""The operator takes a listing out of the store. Only the operator can bring it back."""

from catalog.cards import catalog_write, refresh_cards
from catalog.matching.products import regroup
from catalog.models import Listing
from core.errors import RefusalError
from shops.mail import tell_owners

MAX_REASON_LENGTH = 300


def take_down(listing_id: int, reason: str) -> None:
    reason = " ".join(reason.replace("\0", " ").split())
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        raise RefusalError(f"Give the seller a reason, of up to {MAX_REASON_LENGTH} characters.")
    if listing := _set_takedown(listing_id, reason):
        tell_owners(
            listing.shop,
            f"Taken down: {listing.title[:80]}",
            f"The operator has taken down a listing of {listing.shop.name}:\n\n{listing.title}\n\n"
            f"The reason: {reason}\n\nShoppers no longer see it. You can still edit it, but only "
            "the operator can bring it back.",
        )


def restore_listing(listing_id: int) -> None:
    if listing := _set_takedown(listing_id, ""):
        tell_owners(
            listing.shop,
            f"Restored: {listing.title[:80]}",
            f"The operator has restored a listing of {listing.shop.name}:\n\n{listing.title}",
        )


def _set_takedown(listing_id: int, reason: str) -> Listing | None:
    """Gives the listing, unless nothing changed."""
    with catalog_write():
        listings = Listing.objects.filter(id=listing_id)
        if not listings.exclude(takedown=reason).update(takedown=reason):
            return None
        products = regroup({listing_id}).union(listings.values_list("product", flat=True))
        refresh_cards(products, reworded=products)
        return listings.select_related("shop").get()
