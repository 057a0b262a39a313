from django.urls import path

from storefront.front import frame, views

urlpatterns = [
    path("", views.home, name="home"),
    path("departments/", views.departments, name="departments"),
    path("shops/", views.shops, name="shops"),
    path("ranking/", views.ranking, name="ranking"),
    path("theme/", frame.set_theme, name="set_theme"),
]
