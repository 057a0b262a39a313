"""A shop that hides a listing and lists the same thing anew takes the reviews along."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from catalog.cards import BATCH, catalog_write
from catalog.matching.comparing.differences import contradictions, have_other_barcodes
from catalog.matching.comparing.profiles import Profile, Variant
from catalog.models import Identifier, Listing
from core.bulk import batches, in_turns
from reviews.models import Review
from reviews.models.moderation import Withdrawal
from reviews.totals import refresh_totals
from reviews.writing.twins import settle_twins


def follow_relistings() -> None:
    reviewed = Exists(Review.objects.filter(listing=OuterRef("id")))
    by_shop = defaultdict(list)
    for id_, shop_id in _hidden().filter(reviewed).values_list("id", "shop"):
        by_shop[shop_id].append(id_)
    for shop_id, ids in by_shop.items():
        pairs = [pair for batch in batches(ids, BATCH) for pair in _successors(shop_id, batch)]
        for (pair,) in in_turns(pairs, 1):
            _move_reviews(*pair)


def _hidden() -> QuerySet[Listing]:
    return Listing.objects.filter(is_draft=True, takedown="")


def _successors(shop_id: int, ids: list[int]) -> Iterator[tuple[int, int]]:
    """Each of these hidden listings, with the shop's first public one of the same thing."""
    hidden = Listing.objects.filter(id__in=ids)
    barcodes = Identifier.objects.filter(listing__in=ids).values("value")
    holders = Identifier.objects.filter(value__in=barcodes).values("listing")
    alike = Listing.objects.public().filter(
        Q(id__in=holders) | Q(title__in=hidden.values("title")), shop=shop_id
    )
    by_mark = defaultdict(list)
    for profile, marks in _described(alike):
        for mark in marks:
            by_mark[mark].append(profile)
    for old, marks in _described(hidden) if by_mark else ():
        marked = {new for mark in marks for new in by_mark.get(mark, ())}
        if same := [new.id for new in marked if _agree(old, new)]:
            yield old.id, min(same)


def _agree(old: Profile, new: Profile) -> bool:
    # One barcode on things with no word in common is a placeholder.
    is_other = old.terms.isdisjoint(new.terms) or have_other_barcodes(old, new)
    return not is_other and not contradictions(old, new)


def _described(listings: QuerySet[Listing]) -> Iterator[tuple[Profile, list[object]]]:
    """A title alone is no mark: a shop may sell many a "Scarf"."""
    for each in listings.prefetch_related("offers"):
        offers = [
            Variant(*(getattr(o, name) for name in Variant._fields)) for o in each.offers.all()
        ]
        named = (each.id, each.shop_id, each.title, each.brand, each.model, each.attributes)
        profile = Profile(*named, offers=offers)
        yield profile, [*profile.barcodes, (each.title, each.brand, each.description, *each.images)]


def _move_reviews(old_id: int, new_id: int) -> None:
    with catalog_write():
        if not _hidden().filter(id=old_id).exists():
            return
        writers = Review.objects.filter(listing=new_id, is_written_here=True).values("user")
        reviews = Review.objects.filter(listing=old_id)
        if reviews.exclude(is_written_here=True, user__in=writers).update(listing=new_id):
            Withdrawal.objects.filter(listing=old_id).update(listing=new_id)
            refresh_totals(listing_ids=[old_id, new_id])
            settle_twins(Q(user__in=writers))
