from django.urls import include, path

from dashboard import categories, collections, grades, listings, matches, ranking, searches, views

urlpatterns = [
    path("", views.models, name="dashboard"),
    path("train/", views.train, name="dashboard-train"),
    path("runs/<int:run_id>/", views.run, name="dashboard-run"),
    path("shops/", views.shops, name="dashboard-shops"),
    path("shops/<shop:slug>/", views.shop, name="dashboard-shop"),
    path("shops/<shop:slug>/status/", views.change_shop_status, name="dashboard-shop-status"),
    path("grades/", grades.grades, name="dashboard-grades"),
    path("orders/", include("dashboard.orders.urls")),
    path("listings/", include(listings.urlpatterns)),
    path("matches/", include(matches.urlpatterns)),
    path("categories/", include(categories.urlpatterns)),
    path("ranking/", ranking.ranking, name="dashboard-ranking"),
    path("collections/", collections.collections, name="dashboard-collections"),
    path("searches/", searches.searches, name="dashboard-searches"),
]
