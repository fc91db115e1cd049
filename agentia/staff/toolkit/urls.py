from django.urls import path

from agentia.staff.toolkit import views

urlpatterns = [
    path("admin/agent/", views.agent, name="staff_agent"),
    path("admin/approvals/<str:key>/", views.approval, name="staff_approval"),
]
