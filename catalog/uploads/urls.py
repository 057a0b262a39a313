from django.urls import include, path

from catalog.uploads import api, views

_pages = [
    path("catalog.csv", views.export, name="seller-export"),
    path("uploads/", views.uploads, name="seller-uploads"),
    path("uploads/<int:upload_id>/", views.upload, name="seller-upload"),
    path("uploads/<int:upload_id>/rejected.csv", views.rejected_rows, name="seller-rejected-rows"),
]
_api = [
    path("catalog.csv", api.CatalogView.as_view()),
    path("uploads/", api.UploadsView.as_view()),
    path("uploads/<int:upload_id>/", api.UploadView.as_view()),
    path("uploads/<int:upload_id>/confirm/", api.ConfirmationView.as_view()),
    path(
        "uploads/<int:upload_id>/rejected.csv",
        api.RejectedRowsView.as_view(),
        name="api-rejected-rows",
    ),
]

urlpatterns = [path("seller/<shop:slug>/", include(_pages)), path("api/v1/seller/", include(_api))]
