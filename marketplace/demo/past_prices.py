"""Invents a few earlier prices for the offers that have no sales, so every product has a chart."""

from datetime import date, timedelta
from random import Random

from catalog.history import record_past_prices
from catalog.models import Offer
from core.bulk import batches
from core.money import store_currency
from marketplace.demo.offers import shelf_price
from marketplace.demo.sales import PRICE_SPREAD, WEEKS

_CHANGES = 3
_OFFERS_AT_ONCE = 500


def invent_past_prices(today: date) -> None:
    rng, unit = Random(0), 10 ** store_currency().decimals
    offers = Offer.objects.exclude(price_changes__from_sales=True).order_by("id")
    priced = [(id_, price) for id_, price in offers.values_list("id", "price") if price]
    for batch in batches(priced, _OFFERS_AT_ONCE):
        histories = {}
        for offer_id, price in batch:
            weeks_ago = [WEEKS, *sorted(rng.sample(range(2, WEEKS), _CHANGES), reverse=True)]
            amounts = [price / unit * rng.lognormvariate(0, PRICE_SPREAD) for _ in range(_CHANGES)]
            prices = [*(round(shelf_price(amount) * unit) for amount in amounts), price]
            days = [today - timedelta(weeks=ago) for ago in weeks_ago]
            histories[offer_id] = list(zip(days, prices, strict=True))
        record_past_prices(histories)
