"""Whether a reviewer had the goods delivered. Only the store's own orders can show that."""

from django.db.models import Exists, F, OuterRef

from orders.models import Line, Order, Part


def had_listing_delivered() -> Exists:
    """For reviews of a listing. Goods that were sent back later count too."""
    lines = Line.objects.filter(
        part=OuterRef("id"),
        offer__listing=OuterRef(OuterRef(OuterRef("listing"))),
        quantity__gt=F("cancelled"),
    )
    return _had_delivered(Exists(lines))


def had_parcel_delivered() -> Exists:
    """For reviews of a shop."""
    return _had_delivered()


def _had_delivered(*conditions: Exists) -> Exists:
    # Nested, so that the search starts from the reviewer's few orders, and not the shop's many.
    parts = Part.objects.filter(
        *conditions,
        order=OuterRef("id"),
        shop=OuterRef(OuterRef("shop")),
        status=Part.Status.DELIVERED,
    )
    return Exists(Order.objects.filter(Exists(parts), user=OuterRef("user")))
