from django.urls import path, re_path

from catalog.pictures import views

urlpatterns = [
    path("seller/<shop:slug>/pictures/", views.pictures, name="seller-pictures"),
    path("seller/<shop:slug>/settings/profile/logo/", views.logo, name="seller-logo"),
    re_path(
        r"^pictures/(?P<name>[0-9a-f]{32})-(?P<size>large|small)\.jpg$",
        views.picture,
        name="picture",
    ),
]
