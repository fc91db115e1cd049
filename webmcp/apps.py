from django.apps import AppConfig
from django.core import checks
from django.utils.module_loading import autodiscover_modules


class WebMCPConfig(AppConfig):
    name = "webmcp"
    verbose_name = "Agents"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from webmcp.checks import check_forms, check_pages, check_tools
        from webmcp.origin_trial import check_token

        autodiscover_modules("tools")
        for check in (check_tools, check_pages, check_forms):
            checks.register(check, "webmcp")
        checks.register(check_token, "webmcp", deploy=True)
