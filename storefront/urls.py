from django.urls import path

from storefront import views
from storefront.api import views as api

urlpatterns = [
    path("", views.home, name="home"),
    path("search/", views.search, name="search"),
    path("products/<int:product_id>/", views.product, name="product"),
    path("products/<int:product_id>/<str:slug>/", views.product, name="product"),
    path("categories/<int:category_id>/", views.category, name="category"),
    path("categories/<int:category_id>/<str:slug>/", views.category, name="category"),
    path("shops/<shop:slug>/", views.shop, name="shop"),
    path("api/v1/search/", api.search),
    path("api/v1/recommendations/", api.recommendations),
    path("api/v1/recommendations/shops/", api.recommended_shops),
    path("api/v1/products/<int:product_id>/", api.product),
    path("api/v1/products/<int:product_id>/similar/", api.similar),
    path("api/v1/categories/", api.categories),
    path("api/v1/categories/<int:category_id>/products/", api.category_products),
]
