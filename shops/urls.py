from django.urls import path

from shops import views

urlpatterns = [path("seller/", views.seller_home, name="seller")]
