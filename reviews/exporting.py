from collections.abc import Iterator, Sequence

from django.db.models import OuterRef, Subquery

from catalog.models import Offer
from reviews.models import Review
from reviews.models.reviews import STATUS_WORDS


def reviews_table() -> Iterator[Sequence[object]]:
    yield (
        *("id", "shop", "sku", "customer", "source", "title", "text"),
        *("time", "rating", "sentiment", "status"),
    )
    sku = Offer.objects.filter(listing=OuterRef("listing")).order_by("id").values("sku")[:1]
    rows = (
        Review.objects.annotate(sku=Subquery(sku))
        .order_by("id")
        .values_list(
            *("external_id", "shop__slug", "sku", "user__reference", "source", "title", "text"),
            *("time", "rating", "sentiment", "status"),
        )
    )
    names = {each.value: each.name.lower() for each in Review.Sentiment}
    for *cells, time, rating, sentiment, status in rows.iterator():
        said = time and time.isoformat(), rating and f"{rating:.10g}", names.get(sentiment)
        yield *cells, *said, STATUS_WORDS[status]
