from django.urls import path

from storefront.companions import api

urlpatterns = [
    path("api/v1/products/<int:product_id>/also-liked/", api.also_liked),
    path("api/v1/products/<int:product_id>/bought-together/", api.bought_together),
    path("api/v1/cart/suggestions/", api.cart_suggestions),
]
