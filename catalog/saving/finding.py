"""Which stored listing and offers a file's record is about.

A handle with option values comes first, then the SKU, then the title. Real files repeat SKUs, so
a SKU never takes an offer away from a listing that the same file names too.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from django.utils.translation import gettext, ngettext

from catalog.attributes import likeness, tidy_value
from catalog.models import Offer
from catalog.saving.records import (
    MAX_VARIANTS,
    ListingRecord,
    OfferRecord,
    handle_of,
    listing_key,
    title_handle,
)
from catalog.saving.states import ListingState, OfferState, Pair, Target, load_listings
from core.bulk import among
from core.sentences import fill
from shops.models import Shop

UNNAMED_OPTIONS = ("Option 1", "Option 2", "Option 3")

_Place = tuple[ListingState, OfferState]


class NotPlacedError(Exception):
    def __init__(self, column: str, value: str, reason: str) -> None:
        self.column, self.value, self.reason = column, value, reason


class Finder:
    """For one batch of records. `is_in_file` tells whether the whole file names a listing's key.

    It is None for a shop's first file, which names them all.
    """

    def __init__(
        self, shop: Shop, records: Sequence[ListingRecord], is_in_file: Callable[[str], bool] | None
    ) -> None:
        self._is_in_file = is_in_file or (lambda key: True)
        self._by_key: dict[str, ListingState] = {}
        self._by_sku: dict[str, list[_Place]] = defaultdict(list)
        if shop.id:
            ids = _candidate_ids(shop, records, by_key_only=is_in_file is None)
            for listing in load_listings(shop.id, ids).values():
                self._by_key[listing.fields["key"]] = listing
                for offer in listing.offers:
                    if sku := offer.fields["sku"]:
                        self._by_sku[sku].append((listing, offer))

    def target(self, record: ListingRecord) -> Target:
        """Offers are added and moved here. Raises NotPlacedError before it changes anything."""
        target = self._grouped(record) if record.handle else self._single(record)
        for given, offer, _ in target.pairs:
            if offer.fields["unlisted"] == Offer.Unlisted.MISSING and given.fields.get("price"):
                offer.fields["unlisted"] = Offer.Unlisted.NO.value
        return target

    def _single(self, record: ListingRecord) -> Target:
        (given,) = record.offers
        key = record.key
        listing = self._by_key.get(key)
        if not (listing and listing.offers) and (place := self._by_its_sku(record, given)):
            _check_title(record, place[0])
            return Target(record, place[0], [Pair(given, place[1], place[0])])
        if listing is None and (variants := self._variants_by_title(record)):
            return self._grouped(variants)
        listing = listing or self._once_without_sku(record)
        _check_title(record, listing)
        listing = listing or ListingState.new(key)
        listing.fields["key"] = key
        if not listing.offers:
            listing.offers.append(OfferState.new())
        return Target(record, listing, [Pair(given, listing.offers[0], listing)])

    def _by_its_sku(self, record: ListingRecord, given: OfferRecord) -> _Place | None:
        sku = given.fields.get("sku", "")
        if not (places := self._free(sku)):
            return None
        title = record.fields.get("title") or given.fields.get("title")
        tests: Sequence[Callable[[ListingState, dict[str, Any]], bool]] = (
            lambda _, offer: likeness(offer["options"]) == _likeness(given),
            lambda listing, offer: (offer["title"] or listing.fields["title"]) == title,
            lambda _, offer: offer["unlisted"] != Offer.Unlisted.ARCHIVED,
        )
        for test in tests if len(places) > 1 else ():
            places = [each for each in places if test(each[0], each[1].fields)] or places
        if len(places) > 1:
            reason = ngettext(
                "%(count)s offer has this SKU; name one by handle, as the export does",
                "%(count)s offers have this SKU; name one by handle, as the export does",
                len(places),
            )
            raise NotPlacedError("sku", sku, fill(reason, count=len(places)))
        return places[0]

    def _variants_by_title(self, record: ListingRecord) -> ListingRecord | None:
        """A row without a SKU, as one variant of the stored product that has its title."""
        (given,) = record.offers
        if not self._by_key or given.fields.get("sku"):
            return None
        key = _title_handle(record)
        if key not in self._by_key or self._is_in_file(key):
            return None
        self._by_key[key].take_options(record)
        if not _likeness(given) and len(self._by_key[key].offers) > 1:
            reason = gettext("this product has variants; name one by its SKU or its options")
            raise NotPlacedError("title", record.fields["title"], reason)
        record.handle = handle_of(key)
        return record

    def _once_without_sku(self, record: ListingRecord) -> ListingState | None:
        key = _title_key(record) if self._by_key else ""
        return self._by_key.pop(key) if key in self._by_key and not self._is_in_file(key) else None

    def _free(self, sku: str) -> list[_Place]:
        places = self._by_sku.get(sku, ())
        return [each for each in places if not self._is_in_file(each[0].fields["key"])]

    def _grouped(self, record: ListingRecord) -> Target:
        listing = self._by_key.get(record.key)
        if listing is None:
            places = filter(None, (self._elsewhere(record, given) for given in record.offers))
            # A take-down must not spread to the other offers.
            listing = min(
                (each for each, _ in places), key=attrgetter("is_taken_down"), default=None
            )
        if listing is None and record.key == _title_handle(record):
            listing = _with_options(self._by_key.pop(_title_key(record), None), record)
        if listing is None and (record.is_fragment or not record.offers):
            reason = gettext("its product is neither in this file nor in your catalog")
            reason = (
                reason if record.is_fragment else gettext("the file has no variant of this product")
            )
            raise NotPlacedError("handle", record.handle, reason)
        _check_title(record, listing)
        listing = listing or ListingState.new(record.key)
        paired = _pair_within(listing, record)
        if len(listing.offers) + len(record.offers) - len(paired) > MAX_VARIANTS:
            raise NotPlacedError(
                "handle",
                record.handle,
                fill(gettext("more than %(most)s variants"), most=MAX_VARIANTS),
            )
        if not record.is_fragment:
            listing.fields["key"] = record.key

        target = Target(record, listing, [])
        for at, given in enumerate(record.offers):
            if at in paired:
                target.pairs.append(Pair(given, paired[at], listing))
            elif (place := self._elsewhere(record, given)) and place[0] is not listing:
                target.pairs.append(self._adopted(given, place, target))
            else:
                listing.offers.append(OfferState.new())
                target.pairs.append(Pair(given, listing.offers[-1], listing))
        return target

    def _elsewhere(self, record: ListingRecord, given: OfferRecord) -> _Place | None:
        """Its offer on a listing that had no handle yet, or whose handle has been renamed."""
        places = self._free(given.fields.get("sku", ""))
        if len(places) != 1:
            return None
        listing, offer = places[0]
        title = record.fields.get("title") or given.fields.get("title")
        titles = {each.casefold() for each in (listing.fields["title"], offer.fields["title"])}
        is_same = record.is_fragment or not title or title.casefold() in titles
        return places[0] if is_same or not handle_of(listing.fields["key"]) else None

    def _adopted(self, given: OfferRecord, place: _Place, target: Target) -> Pair:
        donor, offer = place
        target.donors.append(donor)
        self._by_sku[offer.fields["sku"]].remove(place)
        if donor.has_reviews or donor.is_taken_down:  # both stay with the listing
            return Pair(given, offer, donor)
        donor.offers.remove(offer)
        target.listing.offers.append(offer)
        donor.has_lost_offers = offer.has_moved = True
        return Pair(given, offer, target.listing)


def _candidate_ids(shop: Shop, records: Sequence[ListingRecord], *, by_key_only: bool) -> set[int]:
    keys = [each.key for each in records]
    found = dict(shop.listings.filter(key__in=among(keys)).values_list("key", "id"))
    if by_key_only:
        return set(found.values())
    others = [r for r, key in zip(records, keys, strict=True) if r.handle or key not in found]
    skus = {offer.fields.get("sku", "") for each in others for offer in each.offers} - {""}
    ids = set(shop.offers.filter(sku__in=among(skus)).values_list("listing", flat=True))
    titled = shop.listings.filter(
        key__in=among([key(each) for each in others for key in (_title_key, _title_handle)])
    )
    return ids.union(found.values(), titled.values_list("id", flat=True))


def _title_key(record: ListingRecord) -> str:
    titles = (record.fields.get("title"), *(each.fields.get("title") for each in record.offers))
    return listing_key(title=next(filter(None, titles), ""))


def _title_handle(record: ListingRecord) -> str:
    """The key of rows without SKUs that share a title."""
    return listing_key(handle=title_handle(_title_key(record)))


def _with_options(listing: ListingState | None, record: ListingRecord) -> ListingState | None:
    """A lone row's size was an attribute. Now that it has siblings, it is its option."""
    if listing and listing.offers:
        names = {name.casefold() for each in record.offers for name in each.more_options or ()}
        attributes, offer = listing.fields["attributes"], listing.offers[0].fields
        options = {name: value for name, value in attributes.items() if name.casefold() in names}
        listing.fields["attributes"] = {n: v for n, v in attributes.items() if n not in options}
        offer["options"] = offer["options"] | options
    return listing


def _check_title(record: ListingRecord, listing: ListingState | None) -> None:
    titles = [record.fields.get("title"), *(each.fields.get("title") for each in record.offers)]
    if not any(titles):
        if listing is None and record.spare_title:
            record.fields["title"] = record.spare_title
        elif listing is None:
            raise NotPlacedError("title", "", gettext("a new product needs a title"))
        elif titles[0] == "" or (not record.handle and "" in titles and not record.is_fragment):
            raise NotPlacedError("title", "", gettext("it cannot be cleared"))


def _likeness(given: OfferRecord) -> Hashable:
    options = {**given.fields.get("options", {}), **(given.more_options or {})}
    return likeness({name: tidy_value(value) for name, value in options.items() if value})


def _pair_within(listing: ListingState, record: ListingRecord) -> dict[int, OfferState]:
    """The stored offer of each of the record's that has one, by its position."""
    if not listing.offers:
        return {}
    _name_options(listing, record)
    if not record.is_fragment:
        listing.take_options(record)
    unpaired = {
        at: (_likeness(given), given.fields.get("sku", ""))
        for at, given in enumerate(record.offers)
    }
    free = {each: (likeness(each.fields["options"]), each.fields["sku"]) for each in listing.offers}
    paired = {}
    for mark in _marks(is_only_one=len(free) == len(unpaired) == 1):
        waiting = defaultdict(list)
        for offer, marks in reversed(free.items()):
            waiting[mark(*marks)].append(offer)
        waiting.pop(None, None)
        for at, given_marks in list(unpaired.items()):
            if offers := waiting.get(mark(*given_marks)):
                paired[at] = offers.pop()
                del free[paired[at]], unpaired[at]
    return paired


def _marks(*, is_only_one: bool) -> Iterator[Callable[[Hashable, str], Hashable]]:
    """What two offers must share to be the same one, surest first. None matches nothing."""
    yield lambda options, sku: (options, sku)
    yield lambda options, sku: options or None
    yield lambda options, sku: sku or None
    if is_only_one:
        yield lambda options, sku: None if options else True


def _name_options(listing: ListingState, record: ListingRecord) -> None:
    """A Shopify row that has been parted from its product's first has values without names."""
    names = dict(zip(UNNAMED_OPTIONS, listing.offers[0].fields["options"], strict=False))
    for given in record.offers:
        if not names.keys().isdisjoint(options := given.fields.get("options", ())):
            given.fields["options"] = {names.get(name, name): v for name, v in options.items()}
