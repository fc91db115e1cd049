from django.urls import path

from agentia.staff.clients import views

urlpatterns = [
    path("admin/clients/", views.search, name="clients"),
    path("admin/clients/<slug:number>/", views.client, name="client"),
]
