from django.urls import path

from storefront.personal import api, changes, page

urlpatterns = [
    path("personalisation/", page.personalisation, name="personalisation"),
    path("personalisation/history/<slug:name>/", page.remembered_of_act, name="remembered"),
    path("personalisation/switch/", changes.switch, name="personalisation-switch"),
    path("personalisation/clear/", changes.clear, name="clear-history"),
    path("personalisation/hide/", changes.not_interested, name="not-interested"),
    path("personalisation/show/", changes.show_again, name="show-again"),
    path("api/v1/personalisation/", api.personalisation),
    path("api/v1/history/", api.history),
    path("api/v1/history/views/", api.views),
    path("api/v1/hidden/", api.hidden),
    path("api/v1/hidden/<int:product_id>/", api.hidden_product),
]
