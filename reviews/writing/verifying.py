"""Whether a reviewer had the goods delivered. Only the store's own orders can show that."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from orders.models import Line, Order, Part
from reviews.models import Review
from reviews.models.inbox import SetAside
from reviews.models.moderation import Insider
from reviews.writing.counting import recount

# Goods that were sent back later count too.
_WAS_SENT = Q(quantity__gt=F("cancelled"))


def verify(reviews: QuerySet[Review]) -> int:
    """Marks those that have earned it, and counts them. Refresh the totals afterwards."""
    lines = Line.objects.filter(
        _WAS_SENT, part=OuterRef("id"), offer__listing=OuterRef(OuterRef(OuterRef("listing")))
    )
    earned = (Q(listing=None) & _had_delivered()) | _had_delivered(Exists(lines))
    return reviews.filter(earned, ~_by_insider(), source="", is_verified=False).update(
        is_verified=True
    )


def delivered_listings(user_id: int) -> QuerySet[Line, int]:
    lines = Line.objects.filter(
        _WAS_SENT, part__order__user=user_id, part__status=Part.Status.DELIVERED
    )
    return lines.values_list("offer__listing", flat=True)


def follow_delivery(part: Part) -> None:
    """For reviews that were written before the parcel came. Call inside `catalog_write`."""
    if part.order.user_id is None:
        return
    theirs = Review.objects.filter(user=part.order.user_id)
    if not theirs.filter(is_verified=False).exists():
        return
    moved = _move_to_delivered(theirs, part)
    here = theirs.filter(shop=part.shop_id)
    if verify(here) or moved:
        recount([*moved, *here.only("shop", "listing")])


def unverify_insider(user_id: int, shop_id: int) -> None:
    reviews = Review.objects.filter(user=user_id, shop=shop_id)
    if reviews.filter(is_verified=True).update(is_verified=False):
        recount(list(reviews.only("shop", "listing")))


def _move_to_delivered(theirs: QuerySet[Review], part: Part) -> list[Review]:
    """From whichever listing of the product they were put on. Gives them as they were."""
    moved = []
    lines = part.lines.filter(_WAS_SENT).values_list("offer__listing", "offer__listing__product")
    for listing_id, product_id in lines:
        on_page = theirs.filter(is_written_here=True, listing__product=product_id)
        review = on_page.filter(is_verified=False).order_by("status").first()
        if review and not on_page.filter(listing=listing_id).exists():
            # One shop's reply must not pass for another's.
            answer = {} if review.shop_id == part.shop_id else {"reply": "", "replied": None}
            on_page.filter(id=review.id).update(shop=part.shop_id, listing=listing_id, **answer)
            if review.shop_id != part.shop_id:
                SetAside.objects.filter(review=review).delete()
            moved.append(review)
    return moved


def _by_insider() -> Exists:
    """A shop's people can order from it, and mark their own parcels delivered."""
    return Exists(Insider.objects.filter(user=OuterRef("user"), shop=OuterRef("shop")))


def _had_delivered(*conditions: Exists) -> Exists:
    # Nested, so that the search starts from the reviewer's few orders, and not the shop's many.
    parts = Part.objects.filter(
        *conditions,
        order=OuterRef("id"),
        shop=OuterRef(OuterRef("shop")),
        status=Part.Status.DELIVERED,
    )
    return Exists(Order.objects.filter(Exists(parts), user=OuterRef("user")))
