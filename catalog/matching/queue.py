"""What waits for the operator."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from catalog.models import Listing, Match, MatchReport
from catalog.models.listings import PUBLIC


def doubtful_matches() -> QuerySet[Match]:
    """Between public listings, on pages that nobody has ruled to be different. Likeliest first."""
    doubtful = Match.objects.filter(
        _is_public("older"), _is_public("newer"), state=Match.State.DOUBTFUL
    )
    return doubtful.filter(
        ~Q(older__product=F("newer__product")),
        ~_is_rejected("older", "newer"),
        ~_is_rejected("newer", "older"),
    ).order_by("-confidence", "id")


def open_reports() -> QuerySet[MatchReport]:
    """Of listings that still share a page. Oldest first."""
    mates = Listing.objects.filter(product=OuterRef("listing__product")).exclude(
        id=OuterRef("listing")
    )
    return MatchReport.objects.filter(Exists(mates), outcome="").order_by("id")


def _is_public(field: str) -> Exists:
    return Exists(Listing.objects.filter(PUBLIC, id=OuterRef(field)))


def _is_rejected(one: str, other: str) -> Exists:
    """Whether an older listing on the one's page is kept from a newer one on the other's."""
    return Exists(
        Match.objects.filter(
            older__product=OuterRef(f"{one}__product"),
            newer__product=OuterRef(f"{other}__product"),
            state=Match.State.REJECTED,
        )
    )
