from django.urls import path

from agentia.staff.reports import views

urlpatterns = [
    path("admin/reports/", views.sales, name="reports"),
    path("admin/reports/reorder/", views.reorder_advice, name="reorder"),
]
