"""Gives listings and their offers the pictures that have been loaded for their images."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext_noop

from catalog.cards import catalog_write, refresh_cards
from catalog.models import Listing, Offer, PictureFailure
from catalog.pictures.sources import Outcome, is_web_address, recall, source_key
from catalog.pictures.storing import is_stored, own_name
from core.bulk import insert_rows, update_rows

MAX_PICTURES = 30
NO_ADDRESS = gettext_noop("It is not a full web address.")


@dataclass(frozen=True)
class DueListing:
    id: int
    shop_id: int
    product_id: int
    images: list[str]
    pictures: list[str]
    due: datetime
    offers: list[tuple[int, str, str]]  # id, image, picture

    def source_keys(self) -> dict[str, str]:
        """The source key of each image that it or its offers name, the cover first."""
        images = [*self.images[:MAX_PICTURES], *(image for _, image, _ in self.offers)]
        return {image: source_key(self.shop_id, image) for image in images if image}


def due_listings(ids: Collection[int]) -> list[DueListing]:
    offers = defaultdict(list)
    for listing_id, *offer in (
        Offer.objects.filter(listing__in=ids)
        .exclude(image="", picture="")
        .values_list("listing", "id", "image", "picture")
    ):
        offers[listing_id].append(tuple(offer))
    rows = Listing.objects.filter(id__in=ids).values_list(
        "id", "shop", "product", "images", "pictures", "pictures_due"
    )
    return [DueListing(*row, offers[row[0]]) for row in sorted(rows) if row[-1]]  # type: ignore[arg-type]


def attach_pictures(listing_ids: Collection[int]) -> list[tuple[str, str]]:
    """Makes no request. Gives each image that failed, with its problem.

    A listing stays due while one of its images has not been tried, or will be tried again.
    """
    with catalog_write():  # read afresh, as an upload may have changed the images meanwhile
        listings = due_listings(listing_ids)
        known = recall({key for listing in listings for key in listing.source_keys().values()})
        listing_rows, offer_rows, failures, products = [], [], [], set()
        for listing in listings:
            outcomes = {
                image: known.get(key) or _untried(image, listing.due)
                for image, key in listing.source_keys().items()
            }
            pictures = _pictures(listing.images[:MAX_PICTURES], outcomes, listing.pictures)
            due = min((each.retry_at for each in outcomes.values() if each.retry_at), default=None)
            if (pictures, due) != (listing.pictures, listing.due):
                listing_rows.append((pictures, due, listing.id))
            changed_offers = [
                (new, offer_id)
                for offer_id, image, old in listing.offers
                if (new := (outcomes[image].name or old) if image else "") != old
            ]
            offer_rows += changed_offers
            if changed_offers or pictures != listing.pictures:
                products.add(listing.product_id)
            failures += [
                (listing.shop_id, listing.id, image, outcome.problem, outcome.retry_at)
                for image, outcome in outcomes.items()
                if outcome.problem
            ]
        update_rows(Listing, ("pictures", "pictures_due"), listing_rows)
        update_rows(Offer, ("picture",), offer_rows)
        PictureFailure.objects.filter(listing__in=[each.id for each in listings]).delete()
        insert_rows(PictureFailure, ("shop", "listing", "image", "problem", "retry_at"), failures)
        refresh_cards(products)
    return [(image, problem) for _, _, image, problem, _ in failures]


def _untried(image: str, due: datetime) -> Outcome:
    if is_web_address(image):
        return Outcome(retry_at=due)
    if name := own_name(image):
        return (
            Outcome(name)
            if is_stored(name)
            else Outcome.failure(gettext_noop("It is not stored here."))
        )
    return Outcome.failure(NO_ADDRESS)


def _pictures(images: list[str], outcomes: Mapping[str, Outcome], old: list[str]) -> list[str]:
    """The old pictures stay until a new one is in, unless the images were cleared."""
    names = [outcomes[image].name for image in images if image]
    return list(dict.fromkeys(filter(None, names))) or (old if names else [])
