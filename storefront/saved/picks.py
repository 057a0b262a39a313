"""The products picked for comparison, which a cookie remembers and an address can share."""

import re
from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from catalog.models import Product
from core.errors import RefusalError
from core.locales import number
from core.origin import is_https
from storefront.saved.merges import follow_merges

MOST_PICKS = 4
COOKIE = "compare"
_COOKIE_SECONDS = 7 * 86_400
_ID = re.compile(r"[1-9][0-9]{0,17}")


def ids_in(text: str) -> list[int]:
    """Each once, in order. Whatever is no id is passed over."""
    parts = re.split(r"[,.\s]", text)
    return list(dict.fromkeys(int(part) for part in parts if _ID.fullmatch(part)))


def read_picks(request: HttpRequest) -> list[int]:
    return ids_in(request.COOKIES.get(COOKIE, ""))[:MOST_PICKS]


def keep_picks(request: HttpRequest, response: HttpResponse, picks: Sequence[int]) -> None:
    response.set_cookie(
        COOKIE,
        ".".join(map(str, picks)),
        max_age=_COOKIE_SECONDS if picks else 0,
        secure=is_https(request),
        httponly=True,
        samesite="Lax",
    )


def comparison_url(product_ids: Sequence[int]) -> str:
    return f"{reverse('compare')}?ids={','.join(map(str, product_ids))}"


def with_pick(picks: Sequence[int], product_id: int) -> list[int]:
    """Picks that have merged, or are no longer for sale, give up their places."""
    now = follow_merges([*picks, product_id])
    priced = Product.objects.filter(id__in=now.values(), price__gt=0)
    for_sale = set(priced.values_list("id", flat=True))
    if now.get(product_id) not in for_sale:
        raise RefusalError(_("No shop offers this product at the moment."))
    wanted = dict.fromkeys(now[id_] for id_ in (*picks, product_id) if now.get(id_) in for_sale)
    if len(wanted) > MOST_PICKS:
        raise RefusalError(
            _("You can compare up to %(limit)s products. Remove one to make room.")
            % {"limit": number(MOST_PICKS)}
        )
    return list(wanted)


def without_pick(picks: Sequence[int], product_id: int) -> list[int]:
    now = follow_merges([*picks, product_id])
    return [id_ for id_ in picks if id_ in now and now[id_] != now.get(product_id)]
