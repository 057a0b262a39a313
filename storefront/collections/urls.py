from django.urls import path

from storefront.collections import api, views

urlpatterns = [
    path("collections/", views.collections, name="collections"),
    path("collections/<int:collection_id>/", views.collection, name="collection"),
    path("collections/<int:collection_id>/<str:slug>/", views.collection, name="collection"),
    path("api/v1/collections/", api.collections),
    path("api/v1/collections/<int:collection_id>/products/", api.products),
]
