from django.urls import path

from reviews.grades import views

urlpatterns = [
    path("shops/<shop:slug>/grade/", views.public_grade, name="shop-grade"),
    path("seller/<shop:slug>/grade/", views.seller_grade, name="seller-grade"),
    path("api/v1/shops/<shop:slug>/grade/", views.shop_grade),
    path("api/v1/seller/grade/", views.GradeView.as_view()),
]
