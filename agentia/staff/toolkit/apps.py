from django.apps import AppConfig


class ToolkitConfig(AppConfig):
    name = "agentia.staff.toolkit"
    verbose_name = "Your agent"
