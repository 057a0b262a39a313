from django.urls import path

from storefront.saved import changes, comparison, wish_page

urlpatterns = [
    path("wishlist/", wish_page.wish_list, name="wish-list"),
    path("compare/", comparison.compare, name="compare"),
    path("shortlists/", changes.change, name="shortlists"),
]
