from django.urls import path

from pricing import views

urlpatterns = [
    path("seller/<str:slug>/prices/", views.prices, name="seller-prices"),
    path("seller/<str:slug>/prices.csv", views.export, name="seller-prices-export"),
]
