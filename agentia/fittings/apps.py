from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class FittingsConfig(AppConfig):
    name = "agentia.fittings"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from agentia.fittings import hours, services
        from catalog import changes
        from catalog.services import policy_search

        for name in ("Book", "Hours", "Closure"):
            changes.watch(self.get_model(name), settings=True)
        policy_search.about_visits.append(hours.sentence)
        user_logged_in.connect(services.on_sign_in)
