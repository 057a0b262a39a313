from django.urls import path

from catalog.feeds import views

urlpatterns = [
    path("feeds/", views.feeds, name="seller-feeds"),
    path("feeds/<int:feed_id>/", views.change_feed, name="seller-feed"),
]
