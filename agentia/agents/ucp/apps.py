from django.apps import AppConfig


class UcpConfig(AppConfig):
    name = "agentia.agents.ucp"
    verbose_name = "UCP"

    def ready(self) -> None:
        from agentia.agents.ucp import receivers
        from orders.services import timeline

        timeline.recorded.connect(receivers.on_order_event)
