from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "agentia.webhooks"

    def ready(self) -> None:
        from agentia.webhooks.models import Endpoint
        from shop import changelog

        changelog.on_change(Endpoint, lambda endpoint: changelog.log_settings())
