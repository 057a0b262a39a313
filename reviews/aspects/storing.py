from collections.abc import Collection

from django.db import transaction

from core.bulk import among, batches, insert_rows
from reviews.aspects.finding import find_mentions
from reviews.models import Mention, Review

_BATCH = 1000


def store_mentions(review_ids: Collection[int]) -> None:
    """Replaces what these reviews are known to say. `refresh_totals` then counts it."""
    for ids in batches(sorted(review_ids), _BATCH):
        reviews = Review.objects.filter(id__in=among(ids))
        rows = list(reviews.values_list("id", "title", "text", "rating"))
        found = find_mentions(
            [f"{title}\n{text}" for _, title, text, _ in rows], [row[3] for row in rows]
        )
        with transaction.atomic():
            # A review may have been rewritten or deleted while it was being read.
            unchanged = set(
                reviews.select_for_update().values_list("id", "title", "text", "rating")
            )
            read = {row[0]: said for row, said in zip(rows, found, strict=True) if row in unchanged}
            Mention.objects.filter(review__in=among(read)).delete()
            insert_rows(
                Mention,
                ("review", "aspect", "sentiment", "quote"),
                (
                    (id_, int(aspect), sentiment, quote)
                    for id_, said in read.items()
                    for aspect, sentiment, quote in said
                ),
            )
