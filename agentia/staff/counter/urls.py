from django.contrib import admin
from django.urls import path

from agentia.staff.counter import views

urlpatterns = [
    path("admin/counter/", admin.site.admin_view(views.counter), name="counter"),
    path("admin/counter/find/", admin.site.admin_view(views.find), name="counter_find"),
    path("admin/counter/<int:pk>/", admin.site.admin_view(views.sale), name="counter_sale"),
]
