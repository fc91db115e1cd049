from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class WebMCPConfig(AppConfig):
    name = "webmcp"
    verbose_name = "Agents"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        autodiscover_modules("tools")
