"""Who has too much at stake in a shop to judge it: its own people, and those of its rivals.

Two shops are rivals if they list the same product, or products in the same category.
"""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q

from catalog.models import Listing
from core.errors import RefusalError
from reviews.models import Review
from reviews.models.moderation import Decision, Insider
from reviews.writing.counting import hold
from shops.models import Membership


class NotAllowedError(RefusalError):
    """Because of who asks."""


def is_insider(user_id: int, shop_ids: Collection[int]) -> bool:
    return Insider.objects.filter(user=user_id, shop__in=shop_ids).exists()


def has_a_stake(user_id: int, shop_ids: Collection[int]) -> bool:
    if is_insider(user_id, shop_ids):
        return True
    employers = list(Membership.objects.filter(user=user_id).values_list("shop", flat=True))
    # Hidden listings count, or a shop could hide its own for a minute.
    own = Listing.objects.filter(shop__in=employers)
    overlap = Q(category__in=own.values("category")) | Q(product__in=own.values("product"))
    return bool(employers) and Listing.objects.filter(overlap, shop__in=shop_ids).exists()


def note_joining(member: Membership) -> None:
    Insider.objects.get_or_create(user_id=member.user_id, shop_id=member.shop_id)
    hold_staff_reviews(member.user_id)


def hold_staff_reviews(user_id: int | None = None) -> None:
    """Those that their writers could not write today, unless the operator has let that pass."""
    insiders = Insider.objects.filter(user=user_id) if user_id else Insider.objects.all()
    passed = Decision.objects.filter(
        review=OuterRef("id"), action=Decision.Action.PUBLISH, doubt=Review.Doubt.STAFF
    )
    reviews = Review.objects.published().filter(~Exists(passed), user__in=insiders.values("user"))
    for writer, shop_id in set(reviews.values_list("user", "shop")):
        if has_a_stake(writer, [shop_id]):
            hold(reviews.filter(user=writer, shop=shop_id), Review.Doubt.STAFF)
