from django.urls import path

from pricing import views

urlpatterns = [
    path("seller/<shop:slug>/prices/", views.prices, name="seller-prices"),
    path("seller/<shop:slug>/prices.csv", views.export, name="seller-prices-export"),
]
