from django.urls import include, path

from reviews.inbox import api, views
from reviews.inbox.trends import api as trends_api
from reviews.inbox.trends.views import trends

_pages = [
    path("", views.inbox, name="seller-inbox"),
    path("reviews/<int:review_id>/", views.review, name="seller-inbox-review"),
    path("messages/<order:number>/", views.message, name="seller-inbox-message"),
    path("alerts/<int:listing_id>/dismiss/", views.dismiss, name="seller-inbox-dismiss"),
    path("trends/", trends, name="seller-trends"),
    path("trends/<int:listing_id>/", trends, name="seller-trends"),
]
_api = [
    path("", api.InboxView.as_view()),
    path("reviews/<int:review_id>/", api.ItemView.as_view()),
    path("reviews/<int:review_id>/reply/", api.ReviewReplyView.as_view()),
    path("reviews/<int:review_id>/no-answer/", api.NoAnswerView.as_view()),
    path("messages/<order:number>/", api.ItemView.as_view()),
    path("messages/<order:number>/reply/", api.ReplyView.as_view()),
    path("messages/<order:number>/no-answer/", api.NoAnswerView.as_view()),
    path("trends/", trends_api.TrendView.as_view()),
    path("alerts/", trends_api.AlertsView.as_view()),
    path("alerts/<int:listing_id>/", trends_api.AlertView.as_view()),
]

urlpatterns = [
    path("seller/<shop:slug>/inbox/", include(_pages)),
    path("api/v1/seller/inbox/", include(_api)),
]
