from django.urls import path

from storefront.front import frame, home, suggested, views

urlpatterns = [
    path("", home.home, name="home"),
    path("for-you/", suggested.for_you_page, name="for-you"),
    path("trending/", suggested.trending_page, name="trending"),
    path("buy-again/", suggested.buy_again_page, name="buy-again"),
    path("departments/", views.departments, name="departments"),
    path("shops/", views.shops, name="shops"),
    path("ranking/", views.ranking, name="ranking"),
    path("theme/", frame.set_theme, name="set_theme"),
]
