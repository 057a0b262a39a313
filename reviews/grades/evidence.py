"""Which reviews count towards a grade, and whether a shop has enough of them."""

from collections.abc import Collection

from django.db.models import Count

from reviews.grades.scale import FEWEST_BUYERS
from reviews.models.reviews import Review, ReviewQuerySet
from shops.models import Shop


def counted_reviews() -> ReviewQuerySet:
    """Of shops, and of their listings."""
    return Review.objects.published().filter(is_verified=True, source="", user__isnull=False)


def buyer_counts(shop_ids: Collection[int]) -> dict[int, int]:
    """How many different verified buyers have given each shop stars."""
    rated = counted_reviews().filter(shop__in=shop_ids, rating__isnull=False)
    counts = rated.values_list("shop").annotate(Count("user", distinct=True))
    return dict.fromkeys(shop_ids, 0) | dict(counts)


def withdraw_unfounded_grades(shop_ids: Collection[int]) -> None:
    """Call when reviews of these shops or of their listings stop counting."""
    graded = Shop.objects.filter(id__in=shop_ids).exclude(grade="")
    counts = buyer_counts(list(graded.values_list("id", flat=True)))
    if unfounded := [id_ for id_, buyers in counts.items() if buyers < FEWEST_BUYERS]:
        Shop.objects.filter(id__in=unfounded).update(grade="")
