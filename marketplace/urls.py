from django.urls import include, path

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("", include("shops.urls")),
    path("", include("catalog.urls")),
]
