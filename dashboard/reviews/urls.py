from django.urls import path

from dashboard.reviews import api, pages

_ONE = "dashboard/reviews/<int:review_id>"

urlpatterns = [
    path("dashboard/reviews/", pages.reviews, name="dashboard-reviews"),
    path("dashboard/reviews/decide/", pages.decide, name="dashboard-decide-reviews"),
    path(f"{_ONE}/decide/", pages.decide, name="dashboard-decide-reviews"),
    path(f"{_ONE}/remove-reply/", pages.remove_reply, name="dashboard-remove-reply"),
    path("api/v1/operator/reviews/", api.reviews),
    path("api/v1/operator/reviews/decisions/", api.decide),
    path("api/v1/operator/reviews/<int:review_id>/reply/", api.reply),
]
