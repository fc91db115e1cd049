from django.apps import AppConfig


class FittingsConfig(AppConfig):
    name = "agentia.fittings"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from agentia.fittings import hours
        from catalog import changes
        from catalog.services import policy_search

        for name in ("Book", "Hours", "Closure"):
            changes.watch(self.get_model(name), settings=True)
        policy_search.about_visits.append(hours.sentence)
