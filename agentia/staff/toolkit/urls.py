from django.urls import path

from agentia.staff.toolkit import views

urlpatterns = [
    path("admin/agent/", views.agent, name="staff_agent"),
]
