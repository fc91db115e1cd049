from django.apps import AppConfig


class ReportsConfig(AppConfig):
    name = "agentia.staff.reports"

    def ready(self) -> None:
        from agentia.staff.reports.services import journal

        journal.follow_orders()
