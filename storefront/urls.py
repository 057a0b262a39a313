from django.urls import include, path

from storefront import tokens
from storefront.api import views as api

urlpatterns = [
    path("", include("storefront.front.urls")),
    path("", include("storefront.results.urls")),
    path("", include("storefront.collections.urls")),
    path("", include("storefront.product.urls")),
    path("", include("storefront.reviews.urls")),
    path("", include("storefront.reviewing.urls")),
    path("", include("storefront.saved.urls")),
    path("", include("storefront.cart.urls")),
    path("", include("storefront.companions.urls")),
    path("", include("storefront.cheapest.urls")),
    path("", include("storefront.checkout.urls")),
    path("", include("storefront.orders.urls")),
    path("", include("storefront.suggestions.urls")),
    path("", include("storefront.personal.urls")),
    path("", include("storefront.crawlers.urls")),
    path("api/v1/recommendations/", api.recommendations),
    path("api/v1/recommendations/trending/", api.trending_products),
    path("api/v1/recommendations/buy-again/", api.products_to_buy_again),
    path("api/v1/recommendations/shops/", api.recommended_shops),
    path("api/v1/products/<int:product_id>/similar/", api.similar),
    path("api/v1/categories/", api.categories),
    path("accounts/tokens/", tokens.tokens, name="personal-tokens"),
    path("accounts/tokens/<int:token_id>/revoke/", tokens.revoke),
]
