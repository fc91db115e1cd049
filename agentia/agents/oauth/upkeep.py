from django.core.cache import cache
from django.utils import timezone
from oauth2_provider.models import clear_expired

from agentia.agents.oauth import links
from agentia.agents.oauth.models import Client, Link


def run() -> None:
    if not cache.add("oauth-pruned", True, 60 * 60):  # what has expired is refused meanwhile
        return
    clear_expired()
    links.end(Link.objects.filter(~links.in_use()))
    Client.objects.filter(kept_until__lt=timezone.now(), links=None).delete()
