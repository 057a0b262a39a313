from django.urls import path

from storefront.crawlers import views

# A sitemap may list only the addresses below its own folder, so all of these stand at the root.
urlpatterns = [
    path("robots.txt", views.robots),
    path("sitemap.xml", views.sitemap, name="sitemap"),
    path("sitemap-<str:kind>-<int:number>.xml", views.sitemap_part, name="sitemap-part"),
]
