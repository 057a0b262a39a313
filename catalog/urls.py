from django.urls import include, path

from catalog import views

urlpatterns = [
    path("seller/<shop:slug>/", include("catalog.editing.urls")),
    path("seller/<shop:slug>/catalog.csv", views.export, name="seller-export"),
    path("seller/<shop:slug>/uploads/", views.uploads, name="seller-uploads"),
    path("seller/<shop:slug>/uploads/<int:upload_id>/", views.upload, name="seller-upload"),
    path("", include("catalog.pictures.urls")),
]
