from django.apps import AppConfig
from django.db.models.signals import post_save


class WebhooksConfig(AppConfig):
    name = "agentia.webhooks"

    def ready(self) -> None:
        from agentia.webhooks import events, queue
        from agentia.webhooks.models import Endpoint
        from catalog import changes
        from orders.models import Order, ReturnRequest, Shipment
        from orders.services import timeline
        from shop import changelog

        timeline.recorded.connect(events.on_timeline)
        post_save.connect(events.on_order, sender=Order)
        post_save.connect(events.on_parcel, sender=Shipment)
        post_save.connect(events.on_return, sender=ReturnRequest)
        changes.stock_changed.connect(events.on_stock)
        changelog.on_change(Endpoint, lambda endpoint: changelog.log_settings())
        post_save.connect(queue.on_endpoint, sender=Endpoint)
