"""An offer's price is on record only while a shopper could pay it, so no history can be faked."""

from collections.abc import Iterable

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from catalog.models import PriceChange
from catalog.models.offers import OfferQuerySet
from core.bulk import insert_rows


def log_prices(prices: Iterable[tuple[int | None, int | None]]) -> None:
    """By offer id. None says that it cannot be bought from now on."""
    now = timezone.now()
    rows = ((offer_id, now, price, False) for offer_id, price in prices)
    insert_rows(PriceChange, ("offer", "time", "price", "from_sales"), rows)


def log_visibility(offers: OfferQuerySet) -> None:
    """Call inside `catalog_write`, once their shop or their listing is shown or hidden."""
    payable = dict(offers.public().filter(in_stock=True).values_list("id", "price"))
    latest = PriceChange.objects.filter(offer=OuterRef("id")).order_by("-time").values("price")
    logged = list(offers.values_list("id", Subquery(latest[:1])))
    log_prices((id_, payable.get(id_)) for id_, price in logged if payable.get(id_) != price)
