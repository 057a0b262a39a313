from django.urls import path

from storefront.front import views

urlpatterns = [
    path("", views.home, name="home"),
]
