"""Which reviews count towards a grade, and whether a shop has enough of them."""

from collections.abc import Collection

from reviews.grades.scale import FEWEST_BUYERS
from reviews.models.reviews import Review, ReviewQuerySet
from shops.models import Shop


def counted_reviews() -> ReviewQuerySet:
    """Of shops, and of their listings."""
    return Review.objects.published().filter(is_verified=True, source="", user__isnull=False)


def buyer_count(shop_id: int, most: int | None = None) -> int:
    """How many different verified buyers have given the shop stars."""
    rated = counted_reviews().filter(shop=shop_id, rating__isnull=False)
    return rated.order_by().values("user").distinct()[:most].count()


def withdraw_unfounded_grades(shop_ids: Collection[int]) -> None:
    """Call when reviews of these shops or of their listings stop counting."""
    graded = Shop.objects.filter(id__in=shop_ids).exclude(grade="")
    for id_ in list(graded.values_list("id", flat=True)):
        # This runs under the write lock, so it stops at enough buyers.
        if buyer_count(id_, most=FEWEST_BUYERS) < FEWEST_BUYERS:
            Shop.objects.filter(id=id_).update(grade="")
