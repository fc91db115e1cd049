from django.urls import path

from agentia.agents.api import views
from agentia.agents.api.mcp import StaffEndpoint
from shop import ways

staff_mcp = ways.needs("staff")(StaffEndpoint.as_view())

urlpatterns = [
    path("api/openapi.json", views.document, name="openapi"),
    path("api/tools/<str:name>", views.call, name="api_call"),
    path("api/approvals/<str:approval_id>", views.approval, name="api_approval"),
    path("admin/mcp", staff_mcp, name="staff_mcp"),
    path("admin/mcp/", staff_mcp),
]
