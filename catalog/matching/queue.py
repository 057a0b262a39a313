"""What waits for the operator."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from catalog.models import Listing, Match, MatchReport
from catalog.models.listings import PUBLIC


def doubtful_matches() -> QuerySet[Match]:
    """Between public listings, on pages that nobody has ruled to be different. Likeliest first."""
    ones, others = OuterRef(OuterRef("older__product")), OuterRef(OuterRef("newer__product"))
    pages = [Listing.objects.filter(product=each).values("id") for each in (ones, others)]
    rulings = Match.objects.filter(
        Q(older__in=pages[0], newer__in=pages[1]) | Q(older__in=pages[1], newer__in=pages[0]),
        state=Match.State.REJECTED,
    )
    return (
        Match.objects.filter(_is_public("older"), _is_public("newer"), state=Match.State.DOUBTFUL)
        .exclude(older__product=F("newer__product"))
        .exclude(Exists(rulings))
        .order_by("-confidence", "id")
    )


def open_reports() -> QuerySet[MatchReport]:
    """Of listings that still share a page. Oldest first."""
    mates = Listing.objects.filter(product=OuterRef("listing__product")).exclude(
        id=OuterRef("listing")
    )
    return MatchReport.objects.filter(Exists(mates), outcome="").order_by("id")


def _is_public(field: str) -> Exists:
    return Exists(Listing.objects.filter(PUBLIC, id=OuterRef(field)))
