"""Below seller/<shop>/."""

from django.urls import path

from catalog.editing import pages, table

urlpatterns = [
    path("", table.offers, name="seller-offers"),
    path("products/new/", pages.new_product, name="seller-new-product"),
    path("products/<int:listing_id>/", pages.product, name="seller-product"),
    path("products/<int:listing_id>/remove/", pages.archive_product, name="seller-remove-product"),
    path("products/<int:listing_id>/new-variant/", pages.new_variant, name="seller-new-variant"),
    path("offers/<int:offer_id>/", pages.variant, name="seller-variant"),
    path("offers/<int:offer_id>/quick/", table.quick_edit, name="seller-quick-edit"),
    path("offers/<int:offer_id>/remove/", pages.archive_variant, name="seller-remove-variant"),
    path("offers/<int:offer_id>/restore/", table.restore, name="seller-restore-variant"),
]
