"""The page of all the reviews of a product, or of a shop itself."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from core.locales import language
from reviews.aspects.summarising import HAS_WORDS
from reviews.models import Review
from storefront.cards import product_url
from storefront.product.details import find_product
from storefront.reviews.filters import code, narrowed, understood
from storefront.reviews.rows import NOBODY, rows_context, with_fields
from storefront.reviews.subjects import Subject, of_product, of_shop, public_shop, reviews_of
from storefront.reviews.summary import ReviewSummary, product_summary, shop_summary
from storefront.reviews.summary_wording import summary_context, words_in

_REVIEWS_PER_PAGE = 20


class Menu(NamedTuple):
    name: str
    label: str
    options: list[tuple[str, str, bool]]  # value, label, whether it is chosen


@require_safe
def product_reviews(request: HttpRequest, product_id: int) -> HttpResponse:
    found = find_product(product_id)
    heading = {
        "title": found.title,
        "subject_url": product_url(found.id, found.title),
        "write_url": reverse("review-product", args=[found.id]),
        "rating": found.rating,
    }
    return _page(request, of_product(found.id), product_summary(found.id), heading)


@require_safe
def shop_reviews(request: HttpRequest, slug: str) -> HttpResponse:
    shop = public_shop(slug)
    heading = {
        "title": shop.name,
        "subject_url": reverse("shop", args=[shop.slug]),
        "write_url": reverse("review-shop", args=[shop.slug]),
        "rating": shop.rating_count and shop.rating_sum / shop.rating_count,
    }
    return _page(request, of_shop(shop.id), shop_summary(shop.id), heading)


def _page(
    request: HttpRequest, subject: Subject, summary: ReviewSummary, heading: dict[str, Any]
) -> HttpResponse:
    asked = understood(request.GET)
    fitting = narrowed(reviews_of(subject), asked)
    sizes = fitting.aggregate(all=Count("id"), written=Count("id", filter=HAS_WORDS))
    page = Paginator(range(sizes["written"]), _REVIEWS_PER_PAGE).get_page(request.GET.get("page"))
    # Only ids are sorted, or a late page would carry every earlier text through the sort.
    start = (page.number - 1) * _REVIEWS_PER_PAGE
    ids = fitting.filter(HAS_WORDS).values("id")[start : start + _REVIEWS_PER_PAGE]
    shown = narrowed(Review.objects.filter(id__in=ids), asked)
    quote = ["mentions__quote"] if "aspect" in asked else []
    context = {
        **heading,
        **summary_context(summary, request.path),
        **rows_context(request, with_fields(shown, request.user.pk or NOBODY, *quote)),
        "menus": _menus(asked),
        "only_verified": asked["verified"],
        "is_filtered": asked["verified"] or asked.keys() & {"stars", "aspect", "sentiment"},
        "written": sizes["written"],
        "only_stars": sizes["all"] - sizes["written"],
        "number": page.number,
        "pages": page.paginator.num_pages,
    }
    return render(request, "storefront/reviews/page.html", context)


def _menus(asked: Mapping[str, Any]) -> list[Menu]:
    every, words = {"": _("All")}, words_in(language())
    menus: dict[tuple[str, str], dict[str, Any]] = {
        ("stars", _("Stars")): every | {str(each): name for each, name in words.stars.items()},
        ("aspect", _("Topic")): every | {code(each): name for each, name in words.aspects.items()},
        ("sentiment", _("Sentiment")): every
        | {code(each): name for each, name in words.sentiments.items()},
        ("order", _("Sort by")): {"newest": _("Newest"), "helpful": _("Most helpful")},
    }
    return [
        Menu(name, label, [(key, text, key == str(asked.get(name))) for key, text in texts.items()])
        for (name, label), texts in menus.items()
    ]
