"""What reviews are about: a product, across all its public listings, or a shop itself."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from catalog.models import Listing
from core.compiled import Slot
from reviews.models import Review
from shops.models import Shop

# Filters that fit reviews, summaries and highlights alike.
Subject = dict[str, Any]


def of_product(product_id: int | Slot) -> Subject:
    listings: Any = Listing.objects.public()
    return {"listing__in": listings.filter(product=product_id)}


def of_shop(shop_id: int | Slot) -> Subject:
    return {"shop": shop_id, "listing": None}


def public_shop(slug: str) -> Shop:
    return get_object_or_404(Shop, slug=slug, status=Shop.Status.APPROVED)


def reviews_of(subject: Subject) -> QuerySet[Review]:
    return Review.objects.published().filter(**subject)
