"""What reviewers say about a shop itself."""

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from reviews.models import Review
from shops.models import Shop
from storefront.product.reviews import NEWEST_FIRST, review_row

_REVIEWS_PER_PAGE = 20


def public_shop(slug: str) -> Shop:
    return get_object_or_404(Shop, slug=slug, status=Shop.Status.APPROVED)


def reviews_of_shop(shop: Shop) -> QuerySet[Review]:
    return Review.objects.published().filter(shop=shop, listing=None)


@require_safe
def shop_reviews(request: HttpRequest, slug: str) -> HttpResponse:
    shop = public_shop(slug)
    written = reviews_of_shop(shop).exclude(text="").order_by(*NEWEST_FIRST)
    page = Paginator(written, _REVIEWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "shop": shop,
        "reviews": [review_row(each, each.source) for each in page],
        "number": page.number,
        "pages": page.paginator.num_pages,
    }
    return render(request, "storefront/product/shop_reviews.html", context)
