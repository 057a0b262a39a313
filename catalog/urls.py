from django.urls import path, re_path

from catalog import views

urlpatterns = [
    path("seller/<str:slug>/", views.offers, name="seller-offers"),
    path("seller/<str:slug>/catalog.csv", views.export, name="seller-export"),
    path("seller/<str:slug>/uploads/", views.uploads, name="seller-uploads"),
    path("seller/<str:slug>/uploads/<int:upload_id>/", views.upload, name="seller-upload"),
    re_path(
        r"^pictures/(?P<name>[0-9a-f]{32})-(?P<size>large|small)\.jpg$",
        views.picture,
        name="picture",
    ),
]
