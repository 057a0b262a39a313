from django.urls import path

from storefront.results import api, views

urlpatterns = [
    path("search/", views.search, name="search"),
    path("categories/<int:category_id>/", views.category, name="category"),
    path("categories/<int:category_id>/<str:slug>/", views.category, name="category"),
    path("shops/<shop:slug>/", views.shop, name="shop"),
    path("api/v1/search/", api.search),
    path("api/v1/categories/<int:category_id>/products/", api.category_products),
]
