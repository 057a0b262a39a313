from django.urls import path

from dashboard import views

urlpatterns = [path("dashboard/reviews/", views.models, name="dashboard-reviews")]
