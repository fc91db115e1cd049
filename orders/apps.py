from django.apps import AppConfig


class OrdersConfig(AppConfig):
    name = "orders"
    translated_texts = {"Shop": ["PaymentMethod.instructions"]}

    def ready(self) -> None:
        from catalog import changes
        from orders.models import PaymentMethod

        changes.watch(PaymentMethod, settings=True)
