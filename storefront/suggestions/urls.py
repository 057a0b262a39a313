from django.urls import path

from storefront.suggestions import api

urlpatterns = [path("api/v1/search/suggestions/", api.suggestions, name="suggestions")]
