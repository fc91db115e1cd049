from django.apps import AppConfig


class ToolkitConfig(AppConfig):
    name = "agentia.staff.toolkit"
    verbose_name = "Your agent"

    def ready(self) -> None:
        from agentia.staff.toolkit import approvals
        from webmcp import handover

        handover.asked.connect(approvals.on_asked)
