from django.urls import path

from storefront.reviews import api, views

urlpatterns = [
    path("reviews/<int:product_id>/", views.product_reviews, name="product_reviews"),
    path("shops/<shop:slug>/reviews/", views.shop_reviews, name="shop_reviews"),
    path("api/v1/products/<int:product_id>/reviews/", api.product_reviews),
    path("api/v1/shops/<shop:slug>/reviews/", api.shop_reviews),
]
