from django.urls import include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView

from dashboard.ranking_api import RankingView
from marketplace.health import healthz

urlpatterns = [
    path("", include("storefront.urls")),
    path("", include("shops.urls")),
    path("", include("catalog.urls")),
    path("", include("orders.api.urls")),
    path("", include("orders.seller.urls")),
    path("", include("reviews.inbox.urls")),
    path("", include("reviews.grades.urls")),
    path("", include("dashboard.reviews.urls")),
    path("", include("pricing.urls")),
    path("", include("recommend.audience.urls")),
    path("", include("dashboard.segments.urls")),
    path("", include("orders.documents.urls")),
    path("", include("orders.books.urls")),
    path("", include("dashboard.money.urls")),
    path("", include("orders.stripe_payments.urls")),
    path("dashboard/", include("dashboard.urls")),
    path("api/v1/operator/ranking/", RankingView.as_view()),
    path("accounts/", include("allauth.urls")),
    path("api/schema/", SpectacularAPIView.as_view()),
    path("language/", set_language, name="set_language"),
    path("healthz", healthz),
]
