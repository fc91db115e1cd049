from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "agentia.agents.api"
    verbose_name = "API"
