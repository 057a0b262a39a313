from django.urls import include, path

urlpatterns = [
    path("seller/<shop:slug>/", include("catalog.editing.urls")),
    path("seller/<shop:slug>/", include("catalog.matching.reporting")),
    path("seller/<shop:slug>/", include("catalog.feeds.urls")),
    path("", include("catalog.uploads.urls")),
    path("", include("catalog.pictures.urls")),
]
