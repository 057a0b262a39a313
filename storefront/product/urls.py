from django.urls import path

from storefront.product import api, deliver_to, views

urlpatterns = [
    path("products/<int:product_id>/", views.product, name="product"),
    path("products/<int:product_id>/<str:slug>/", views.product, name="product"),
    path("deliver-to/", deliver_to.deliver_to, name="deliver_to"),
    path("api/v1/products/<int:product_id>/", api.product),
]
