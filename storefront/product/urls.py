from django.urls import path

from storefront.product import api, views

urlpatterns = [
    path("products/<int:product_id>/", views.product, name="product"),
    path("products/<int:product_id>/<str:slug>/", views.product, name="product"),
    path("api/v1/products/<int:product_id>/", api.product),
]
