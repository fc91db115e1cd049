from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save


class OAuthConfig(AppConfig):
    name = "agentia.agents.oauth"
    verbose_name = "Linked agents"

    def ready(self) -> None:
        from agentia.accounts.security import factors
        from agentia.agents.oauth.links import account_saved, second_factor_needed

        post_save.connect(account_saved, sender=settings.AUTH_USER_MODEL)
        factors.became_needed.connect(second_factor_needed)
