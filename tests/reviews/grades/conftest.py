import secrets

import pytest
from django.test import Client
from django.utils import timezone

from accounts.customers import customer_ids
from catalog.models import Listing
from reviews.models import Review
from reviews.totals import refresh_totals
from shops.models import Shop
from shops.tokens import create_token

KETTLE = {"sku": "k", "title": "Kettle", "barcode": "4006381333931"}


@pytest.fixture
def kettle(operator, settings):
    """The page on which `first` is ten cents cheaper than `second`."""
    settings.COUNTRY = "US"
    for shop, price in (("first", "20.00"), ("second", "20.10")):
        operator.catalog(shop, [KETTLE | {"price": price, "cost": "7.77"}])
        Shop.objects.get(slug=shop).delivery_rules.create(name="Post", min_days=1, max_days=3)
    return f"/products/{operator.product_ids('first')['k']}/"


@pytest.fixture
def review():
    """Stores a verified review from each of some new buyers, as if they had had a delivery."""

    def review(slug, stars, buyers=10, *, of_listing=False, **values):
        shop = Shop.objects.get(slug=slug)
        listing = Listing.objects.filter(shop=shop).first() if of_listing else None
        usual = {"shop": shop, "listing": listing, "rating": stars, "time": timezone.now()}
        usual |= {"is_verified": True, "is_read": True}
        made = Review.objects.bulk_create(
            Review(key=secrets.token_hex(16), **{"user_id": user, **usual, **values})
            for user in customer_ids(secrets.token_hex(8) for _ in range(buyers)).values()
        )
        refresh_totals(listing_ids=[listing.id] if listing else [], shop_ids=[shop.id])
        return made

    return review


@pytest.fixture
def report(sign_in):
    """What a shop's token is told of its grade."""

    def report(slug):
        token = create_token(Shop.objects.get(slug=slug), sign_in(owns=slug), "API")
        answer = Client(headers={"Authorization": f"Bearer {token}"}).get("/api/v1/seller/grade/")
        found = answer.json()
        return found | {"figures": {each.pop("feature"): each for each in found["figures"]}}

    return report
