"""What the store remembers of a shopper, as the page and the API show it."""

from datetime import UTC, datetime
from typing import NamedTuple

from django.http import HttpRequest

from activity.trail import read_trail
from catalog.models import Product
from core.bulk import among
from recommend.history import stored_history
from recommend.steps import Act
from storefront.cards import picture_url, product_url


class Remembered(NamedTuple):
    act: Act
    product_id: int
    time: datetime


class Named(NamedTuple):
    id: int
    title: str  # empty for a product that has been withdrawn
    url: str | None
    picture: str | None


def remembered(request: HttpRequest) -> tuple[list[Remembered], int]:
    """Each act on a product once, newest first, and the number of shops rated.

    While personalisation is off, this is what would be used if it were on.
    """
    history = stored_history(request.user.pk, read_trail(request))
    latest: dict[tuple[int, int], float] = {}
    for act, product_id, seconds in history.steps[["act", "item", "time"]][::-1].tolist():
        latest.setdefault((act, product_id), seconds)
    steps = [
        Remembered(Act(act), product_id, datetime.fromtimestamp(seconds, UTC))
        for (act, product_id), seconds in latest.items()
    ]
    return steps, len(history.shop_ratings.ids)


def names_of(steps: list[Remembered]) -> dict[int, Named]:
    ids = {each.product_id for each in steps}
    rows = Product.objects.filter(id__in=among(ids)).exclude(title="")
    return {id_: Named(id_, "", None, None) for id_ in ids} | {
        id_: Named(id_, title, product_url(id_, title), picture_url(picture, "small"))
        for id_, title, picture in rows.values_list("id", "title", "picture")
    }
