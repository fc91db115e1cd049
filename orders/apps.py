from django.apps import AppConfig


class OrdersConfig(AppConfig):
    name = "orders"

    def ready(self) -> None:
        from catalog import changes
        from orders.models import PaymentMethod

        changes.watch(PaymentMethod, settings=True)
