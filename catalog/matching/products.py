"""The write path's way into matching: gives listings their pages, and matches their barcodes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from django.db.models import Q

from catalog.matching.comparing.cautions import PRICES_APART
from catalog.matching.identifiers import identifiers
from catalog.matching.loading import IDS_PER_QUERY
from catalog.matching.pending import mark_pending
from catalog.matching.regrouping import MOST_USES_IN_A_SHOP, settle
from catalog.models import Basis, Identifier, Listing, Match, Product
from core.bulk import among, batches, insert_defaults, insert_rows, update_rows


class Described(NamedTuple):
    id: int
    is_new: bool
    title: str
    brand: str
    model: str
    attributes: Mapping[str, str]
    barcodes: list[str]


def match_listings(shop_id: int, listings: Sequence[Described]) -> set[int]:
    """Put new and changed listings on pages, and leave their text to `match_pending`.

    Call inside `catalog_write`. Returns the products that gained or lost a listing.
    """
    if not listings:
        return set()
    mark_pending(shop_id, [each.id for each in listings])
    _inherit_rejections(shop_id, [each for each in listings if each.is_new])
    changed = {each.id for each in listings if not each.is_new}
    stored = Identifier.objects.filter(listing__in=changed)
    # A dropped barcode may be trusted again on the shop's other listings.
    dropped = set(stored.values_list("value", flat=True))
    if dropped:
        stored.delete()
    involved = changed | _store_identifiers(shop_id, listings)
    alone = [each.id for each in listings if each.id not in involved]
    pages = insert_defaults(Product, len(alone))
    update_rows(Listing, ("product",), zip(pages, alone, strict=True))
    return settle(involved, newcomers=involved, barcodes=dropped).union(pages)


def regroup(listing_ids: Collection[int]) -> set[int]:
    """As `match_listings`, for listings that have become public or ceased to be."""
    by_shop = defaultdict(list)
    for id_, shop_id in Listing.objects.filter(id__in=listing_ids).values_list("id", "shop"):
        by_shop[shop_id].append(id_)
    for shop_id, ids in by_shop.items():
        mark_pending(shop_id, ids)
    return settle(listing_ids, newcomers=listing_ids)


def held_for_their_price(listing_ids: Collection[int]) -> set[int]:
    """Those that a new price may free from the queue."""
    if not listing_ids:
        return set()
    held = Match.objects.filter(state=Match.State.DOUBTFUL, doubt=PRICES_APART)
    sides = Q(older__in=among(listing_ids)) | Q(newer__in=among(listing_ids))
    return set(chain.from_iterable(held.filter(sides).values_list("older", "newer")))


def _inherit_rejections(shop_id: int, new: Sequence[Described]) -> None:
    """A listing that was kept apart stays so under a new SKU, known by its title or barcode."""
    rejected = Match.objects.filter(state=Match.State.REJECTED)
    if not new or not rejected.exists():
        return
    marks = defaultdict(list)
    for each in new:
        for mark in (each.title, *identifiers(each.barcodes, brand=each.brand, title=each.title)):
            marks[mark].append(each.id)
    inherited = [
        (other, id_, Match.State.REJECTED, Basis.CONFIRMED, 0, "", "", user_id, time)
        for own, far in (("older", "newer"), ("newer", "older"))
        for mark in (f"{own}__title", f"{own}__identifiers__value")
        for value, other, user_id, time in rejected.filter(
            **{f"{own}__shop": shop_id, f"{mark}__in": among(marks)}
        ).values_list(mark, far, "decided_by", "time")
        for id_ in marks.get(value, ())
    ]
    fields = ("state", "basis", "confidence", "doubt", "fingerprint", "decided_by", "time")
    insert_rows(Match, ("older", "newer", *fields), inherited, unique=("older", "newer"))


def _store_identifiers(shop_id: int, listings: Sequence[Described]) -> set[int]:
    """Gives the listings with a barcode that another listing has too."""
    held = [
        (each.id, value)
        for each in listings
        if each.barcodes
        for value in identifiers(each.barcodes, brand=each.brand, title=each.title)
    ]
    uses = Counter(value for _, value in held)
    own_uses = Counter[str]()
    for batch in batches(list(uses), IDS_PER_QUERY):
        for value, its_shop in Identifier.objects.filter(value__in=batch).values_list(
            "value", "shop"
        ):
            uses[value] += 1
            own_uses[value] += its_shop == shop_id
    rows, involved = [], set()
    for id_, value in held:
        if uses[value] > 1:
            own_uses[value] += 1
            if own_uses[value] > MOST_USES_IN_A_SHOP + 1:  # enough to know it for a placeholder
                continue
            involved.add(id_)
        rows.append((id_, shop_id, value))
    insert_rows(Identifier, ("listing", "shop", "value"), rows)
    return involved
