from django.urls import path

from agentia.agents.mcp.endpoint import ShopEndpoint
from shop import ways

endpoint = ways.needs("mcp")(ShopEndpoint.as_view())

urlpatterns = [
    path("mcp", endpoint, name="mcp"),
    path("mcp/", endpoint),  # as people also type it; a redirect would lose the POST
]
