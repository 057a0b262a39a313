from django.urls import path, re_path

from catalog import views

urlpatterns = [
    path("seller/<shop:slug>/", views.offers, name="seller-offers"),
    path("seller/<shop:slug>/catalog.csv", views.export, name="seller-export"),
    path("seller/<shop:slug>/uploads/", views.uploads, name="seller-uploads"),
    path("seller/<shop:slug>/uploads/<int:upload_id>/", views.upload, name="seller-upload"),
    re_path(
        r"^pictures/(?P<name>[0-9a-f]{32})-(?P<size>large|small)\.jpg$",
        views.picture,
        name="picture",
    ),
]
