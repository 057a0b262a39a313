"""Saving one listing from a form."""

import secrets

from django.utils.text import slugify
from django.utils.translation import gettext

from catalog.cards import catalog_write
from catalog.matching.upkeep import queue_matching
from catalog.pictures.loading import load_pictures
from catalog.saving.applying import apply_records
from catalog.saving.records import MAX_VARIANTS, ListingRecord, handle_of, listing_key
from catalog.saving.states import ListingState, OfferState, Pair, Target, load_listings
from catalog.saving.writing import IDENTIFYING, changed_fields, write_targets
from core.errors import RefusalError
from core.sentences import fill
from shops.models import Shop


def save_listing(shop: Shop, record: ListingRecord) -> int:
    """A listing or an offer without an id is a new one. Gives the listing's id."""
    with catalog_write():
        target = _target(shop, record)
        listing = target.listing
        apply_records([target])
        _check(shop, listing)
        listing.fields["key"] = _key(shop, listing)
        if listing.is_taken_down and "key" in listing.changed:  # or an upload would add it anew
            raise RefusalError(
                gettext("While it is taken down, it keeps its SKU, or its title if it has none.")
            )
        changed = changed_fields(listing)
        write_targets(shop, [target])
        if changed & IDENTIFYING:
            queue_matching(shop)
    assert listing.id
    if changed & {"images", "image"}:
        load_pictures(shop, listing_ids=[listing.id])
    return listing.id


def _target(shop: Shop, record: ListingRecord) -> Target:
    listing = (
        load_listings(shop.id, [record.id]).get(record.id) if record.id else ListingState.new("")
    )
    if listing is None:
        raise RefusalError(gettext("This product is not in your catalog."))
    stored = {offer.id: offer for offer in listing.offers}
    pairs = []
    for given in record.offers:
        if given.id is None:
            listing.offers.append(OfferState.new())
        elif given.id not in stored:
            raise RefusalError(
                gettext("A variant has left this product since you opened it. Reload it.")
            )
        pairs.append(Pair(given, stored.get(given.id, listing.offers[-1]), listing))
    return Target(record, listing, pairs)


def _check(shop: Shop, listing: ListingState) -> None:
    if not listing.fields["title"]:
        raise RefusalError(gettext("A product needs a title."))
    if not 1 <= len(listing.offers) <= MAX_VARIANTS:
        raise RefusalError(
            fill(gettext("A product needs from 1 to %(most)s variants."), most=MAX_VARIANTS)
        )
    skus = [offer.fields["sku"] for offer in listing.offers]
    new_skus = {offer.fields["sku"] for offer in listing.offers if "sku" in offer.changed} - {""}
    others = shop.offers.filter(sku__in=new_skus).exclude(listing=listing.id or 0)
    taken = [*others.values_list("sku", flat=True)[:1], *(s for s in new_skus if skus.count(s) > 1)]
    if taken:
        raise RefusalError(
            fill(gettext("Another of your offers has the SKU %(sku)s."), sku=taken[0])
        )


def _key(shop: Shop, listing: ListingState) -> str:
    """The key that its row in an export would have, so that importing it finds this listing."""
    fields = listing.fields
    if handle_of(fields["key"]):
        return str(fields["key"])
    key = listing_key(sku=listing.offers[0].fields["sku"], title=fields["title"])
    slug = slugify(fields["title"], allow_unicode=True)[:100] or "product"
    choices = [*([key] if len(listing.offers) == 1 else ()), listing_key(handle=slug)]
    if fields["key"] in choices:
        return str(fields["key"])
    taken = set(shop.listings.filter(key__in=choices).values_list("key", flat=True))
    spare = listing_key(handle=f"{slug}-{secrets.token_hex(4)}")
    return next((each for each in choices if each not in taken), spare)
