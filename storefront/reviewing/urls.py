from django.contrib.auth.decorators import login_required
from django.urls import path
from django.views.generic import RedirectView

_home = login_required(RedirectView.as_view(url="/"))

urlpatterns = [
    path("reviews/<int:product_id>/write/", _home, name="review-product"),
    path("shops/<shop:slug>/reviews/write/", _home, name="review-shop"),
    path("reviews/helpful/<int:review_id>/", _home, name="review-helpful"),
    path("reviews/report/<int:review_id>/", _home, name="review-report"),
]
