from django.urls import path

from storefront.front import views

urlpatterns = [
    path("", views.home, name="home"),
    path("shops/", views.shops, name="shops"),
    path("ranking/", views.ranking, name="ranking"),
]
