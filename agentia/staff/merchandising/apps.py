from django.apps import AppConfig


class MerchandisingConfig(AppConfig):
    name = "agentia.staff.merchandising"

    def ready(self) -> None:
        from agentia.staff.merchandising import approvals
        from agentia.staff.merchandising.services import sales
        from agentia.staff.toolkit.approvals import other_sources
        from catalog import changes
        from orders.models import Payment, Refund

        for model in (Payment, Refund):  # they change a product's sales even when no stock moves
            changes.watch(model, lambda row: sales.products_of(row.order_id))
        other_sources.append(approvals.waiting_for)
