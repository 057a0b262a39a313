"""The reviews on a product's page, read in that page's one query."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest

from core.compiled import Slot
from core.joint_query import Parts
from reviews.aspects.summarising import NEWEST_SHOWN, newest_first
from reviews.models import Review
from reviews.models.aspects import Highlight
from storefront.reviews.rows import address_for, rows_context, with_fields
from storefront.reviews.subjects import of_product
from storefront.reviews.summary import read_summary, summary_sources
from storefront.reviews.summary_wording import summary_context


def section_sources(product: Slot, reader: Slot) -> Parts:
    subject = of_product(product)
    picked = Highlight.objects.filter(**subject, aspect=None).values("review")
    newest = Review.objects.published().filter(id__in=picked).order_by(*newest_first())
    return {**summary_sources(subject), "reviews": with_fields(newest, reader)[:NEWEST_SHOWN]}


def section_context(
    request: HttpRequest, product_id: int, rows: Mapping[str, list[Any]]
) -> dict[str, Any]:
    context: dict[str, Any] = {"write_url": address_for("review-product", product_id)}
    if not rows["summaries"]:
        return context
    summary, address = read_summary(rows), address_for("product_reviews", product_id)
    newest = sorted(
        rows["reviews"], key=lambda row: (row.time is not None, row.time, row.id), reverse=True
    )
    return {
        **context,
        **summary_context(summary, address),
        **rows_context(request, newest),
        "has_reviews": True,
        "all_reviews_url": address if summary.written > len(newest) else "",
    }
