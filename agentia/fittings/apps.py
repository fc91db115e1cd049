from django.apps import AppConfig


class FittingsConfig(AppConfig):
    name = "agentia.fittings"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from catalog import changes

        for name in ("Book", "Hours", "Closure"):
            changes.watch(self.get_model(name), settings=True)
