from django.urls import path

from recommend.audience import sellers

urlpatterns = [
    path("seller/<shop:slug>/audience/", sellers.audiences, name="seller-audiences"),
    path("seller/<shop:slug>/audience/<int:listing_id>/", sellers.audience, name="seller-audience"),
    path("api/v1/seller/audience/", sellers.AudiencesView.as_view()),
]
