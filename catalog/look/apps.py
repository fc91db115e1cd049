from django.apps import AppConfig


class LookConfig(AppConfig):
    name = "catalog.look"
    verbose_name = "Look and mail"

    def ready(self) -> None:
        from catalog.look.models import Look
        from shop import changelog

        changelog.on_change(Look, lambda row: changelog.log_settings())
