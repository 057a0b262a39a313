"""What reviewers think of each shop, on the cards whose best offer is that shop's."""

from django.db.models import Count, F, Sum

from catalog.models import Offer
from catalog.shop_changes import refresh_cards_of
from core.progress import silent
from reviews.models import Review
from reviews.opinions.averages import USUAL_POLARITY, steady_polarity
from shops.models import Shop

# A change rewrites all the shop's cards, so a smaller one waits until it has grown.
_LEAST_CHANGE = 0.03


def update_shop_leans() -> None:
    about_shops = Review.objects.published().filter(listing=None).exclude(polarity=None)
    leans = {
        shop_id: round(steady_polarity(total, count) - USUAL_POLARITY, 2)
        for shop_id, total, count in about_shops.values_list("shop").annotate(
            Sum("polarity"), Count("id")
        )
    }
    for shop_id, stored in Shop.objects.values_list("id", "sentiment_lean"):
        lean = leans.get(shop_id, 0)
        if abs(lean - stored) >= _LEAST_CHANGE or (stored and not lean):
            Shop.objects.filter(id=shop_id).update(sentiment_lean=lean)
    # Found from the cards themselves, so that a run which was cut off is made up.
    behind = (
        Offer.objects.public()
        .filter(listing__product__shop_name=F("shop__name"))
        .exclude(listing__product__shop_lean=F("shop__sentiment_lean"))
    )
    for shop in Shop.objects.filter(id__in=behind.values("shop")):
        refresh_cards_of(shop, silent)
