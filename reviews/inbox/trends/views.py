from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from reviews.inbox.trends.chart import series_chart
from reviews.inbox.trends.counting import Period
from reviews.inbox.trends.showing import trend_of
from shops.access import member_required
from shops.models import Shop


@member_required
@require_safe
def trends(request: HttpRequest, shop: Shop, listing_id: int | None = None) -> HttpResponse:
    listing = None if listing_id is None else get_object_or_404(shop.listings, id=listing_id)
    period = Period.WEEK if request.GET.get("by") == Period.WEEK else Period.MONTH
    trend = trend_of(shop, listing, period)
    charts = [series_chart(each, period) for each in trend.series if each.total]
    context = {"shop": shop, "listing": listing, "trend": trend, "charts": charts}
    return render(request, "seller/inbox/trends.html", context)
