from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save


class ApiConfig(AppConfig):
    name = "agentia.agents.api"
    verbose_name = "API"

    def ready(self) -> None:
        from agentia.accounts.security import factors
        from agentia.agents.api import ending

        post_save.connect(ending.account_saved, sender=settings.AUTH_USER_MODEL)
        factors.became_needed.connect(ending.second_factor_needed)
