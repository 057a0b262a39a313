from collections.abc import Iterable
from xml.sax.saxutils import escape

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from core.origin import origin_of
from storefront.crawlers import sitemaps

_PRIVATE = (
    *("/search/", "/wishlist/", "/compare/", "/accounts/", "/seller/", "/dashboard/"),
    *("/api/", "/language/", "/shortlists/", "/theme/", "/deliver-to/", "/cart/"),
    *("/checkout/", "/addresses/", "/orders/", "/personalisation/"),
    *("/for-you/", "/trending/", "/buy-again/"),
)
_LISTS = ("/categories/", "/shops/")
_for_an_hour = cache_control(max_age=3600)


@require_safe
@_for_an_hour
def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {folder}" for folder in _PRIVATE)]
    for folder in _LISTS:  # the longest rule wins: a list may be paged, but not filtered or sorted
        lines += (
            f"Disallow: {folder}*?",
            f"Allow: {folder}*?page=",
            f"Disallow: {folder}*?page=*&",
        )
    lines += "", f"Sitemap: {origin_of(request)}{reverse('sitemap')}", ""
    return HttpResponse("\n".join(lines), "text/plain; charset=utf-8")


@require_safe
@_for_an_hour
def sitemap(request: HttpRequest) -> HttpResponse:
    parts = (reverse("sitemap-part", args=part) for part in sitemaps.parts())
    return _listing(request, "sitemapindex", "sitemap", parts)


@require_safe
@_for_an_hour
@gzip_page
def sitemap_part(request: HttpRequest, kind: str, number: int) -> HttpResponse:
    if addresses := sitemaps.addresses(kind, number):
        return _listing(request, "urlset", "url", addresses)
    raise Http404


def _listing(request: HttpRequest, root: str, item: str, paths: Iterable[str]) -> HttpResponse:
    origin = origin_of(request)
    items = "".join(f"<{item}><loc>{escape(origin + path)}</loc></{item}>\n" for path in paths)
    return HttpResponse(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{items}</{root}>\n',
        "application/xml; charset=utf-8",
    )
