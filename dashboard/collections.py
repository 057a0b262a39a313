"""The collections, on a map and in a table."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.access import admin_required
from core.charts import Point, bubble_chart
from core.locales import language, number
from recommend.collections.live import Membership, membership
from recommend.collections.model import joined
from recommend.collections.settings import FEWEST_PRODUCTS
from search.live import live_catalog


class Row(NamedTuple):
    id: int
    name: str
    keywords: str
    related: str
    products: int
    share: float


@admin_required
@require_safe
def collections(request: HttpRequest) -> HttpResponse:
    catalog = live_catalog.get()
    for_sale = int(np.count_nonzero(catalog.shelf.settled.buyable))
    context = {"fewest": FEWEST_PRODUCTS, **_report(membership(catalog), for_sale, language())}
    return render(request, "dashboard/collections.html", context)


@lru_cache(maxsize=1)
def _report(members: Membership, for_sale: int, _language: str) -> dict[str, Any]:
    rows, points = [], []
    for id_, stocked in members.stocked.items():
        own, size = stocked.collection, stocked.products
        name = own.name
        related = members.collections.by_id[own.related[0]].name if own.related else ""
        share = size / max(for_sale, size)
        rows.append(Row(id_, name, joined(own.keywords), related, size, share))
        points.append(Point(own.place[0], own.place[1], size, name, f"{name}: {number(size)}"))
    grouped = sum(row.products for row in rows)
    chart = bubble_chart(points) if points else None
    return {"rows": rows, "chart": chart, "grouped": grouped, "loose": max(for_sale - grouped, 0)}
