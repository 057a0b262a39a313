from django.urls import path

from dashboard.segments import api, pages

urlpatterns = [
    path("dashboard/segments/", pages.segments, name="dashboard-segments"),
    path(
        "dashboard/segments/products/<int:product_id>/", pages.audience, name="dashboard-audience"
    ),
    path("api/v1/operator/segments/", api.segments),
    path("api/v1/operator/products/<int:product_id>/audience/", api.audience),
]
