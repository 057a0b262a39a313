from django.urls import path

from storefront.reviewing import api, pages

urlpatterns = [
    path("reviews/yours/", pages.your_reviews, name="your-reviews"),
    path("reviews/<int:product_id>/write/", pages.write, name="review-product"),
    path("shops/<shop:slug>/reviews/write/", pages.write, name="review-shop"),
    path("reviews/delete/<int:review_id>/", pages.delete, name="review-delete"),
    path("reviews/helpful/<int:review_id>/", pages.helpful, name="review-helpful"),
    path("reviews/report/<int:review_id>/", pages.report, name="review-report"),
    path("api/v1/products/<int:product_id>/reviews/mine/", api.OwnReviewView.as_view()),
    path("api/v1/shops/<shop:slug>/reviews/mine/", api.OwnReviewView.as_view()),
    path("api/v1/reviews/mine/", api.OwnReviewsView.as_view()),
    path("api/v1/reviews/<int:review_id>/", api.DeleteView.as_view()),
    path("api/v1/reviews/<int:review_id>/helpful/", api.HelpfulView.as_view()),
    path("api/v1/reviews/<int:review_id>/report/", api.ReportView.as_view()),
]
