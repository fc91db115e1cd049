from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "agentia.webhooks"

    def ready(self) -> None:
        from agentia.webhooks import events
        from agentia.webhooks.models import Endpoint
        from catalog import changes
        from orders.services import timeline
        from shop import changelog

        timeline.recorded.connect(events.on_timeline)
        changes.stock_changed.connect(events.on_stock)
        changelog.on_change(Endpoint, lambda endpoint: changelog.log_settings())
