from django.urls import path

from agentia.agents.oauth.views import account, consent, endpoints

urlpatterns = [
    path(".well-known/oauth-authorization-server", endpoints.server_metadata),
    path(".well-known/oauth-protected-resource", endpoints.resource_metadata),
    path(".well-known/oauth-protected-resource/<path:path>", endpoints.resource_metadata),
    path("oauth/authorize", consent.authorize, name="oauth_authorize"),
    path("oauth/token", endpoints.token, name="oauth_token"),
    path("oauth/register", endpoints.register, name="oauth_register"),
    path("oauth/revoke", endpoints.revoke, name="oauth_revoke"),
    path("account/assistants/", account.assistants, name="assistants"),
    path("account/assistants/<int:link_id>/", account.calls, name="assistant_calls"),
    path("account/assistants/<int:link_id>/end/", account.end, name="assistant_end"),
]
