"""Reads listings and their matches from the store."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet
from django.db.models.functions import Left

from catalog.matching.comparing.profiles import Profile, Variant
from catalog.models import Listing, Match, Offer
from catalog.models.listings import PUBLIC
from core.bulk import batches

IDS_PER_QUERY = 5000
_DESCRIPTION_CHARACTERS = 1000


def load_profiles(ids: Iterable[int]) -> dict[int, Profile]:
    """Of those that are public."""
    profiles = {}
    for batch in batches(ids, IDS_PER_QUERY):
        offers = defaultdict(list)
        for listing_id, *values in (
            Offer.objects.filter(listing__in=batch)
            .order_by("id")
            .values_list("listing", *Variant._fields)
        ):
            offers[listing_id].append(Variant(*values))
        for (
            id_,
            shop_id,
            title,
            brand,
            model,
            attributes,
            path,
            description,
        ) in Listing.objects.filter(PUBLIC, id__in=batch).values_list(
            *("id", "shop", "title", "brand", "model", "attributes", "category_path"),
            Left("description", _DESCRIPTION_CHARACTERS),
        ):
            profiles[id_] = Profile(
                id_, shop_id, title, brand, model, attributes, path, description, offers[id_]
            )
    return profiles


def matches_of(ids: Collection[int]) -> QuerySet[Match]:
    return Match.objects.filter(Q(older__in=ids) | Q(newer__in=ids))


def matches_between(ones: Collection[int], others: Collection[int]) -> QuerySet[Match]:
    return Match.objects.filter(
        Q(older__in=ones, newer__in=others) | Q(older__in=others, newer__in=ones)
    )


def fingerprint(one: Profile, other: Profile) -> str:
    older, newer = (one, other) if one.id < other.id else (other, one)
    return older.fingerprint + newer.fingerprint
