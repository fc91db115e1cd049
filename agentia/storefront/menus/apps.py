from django.apps import AppConfig


class MenusConfig(AppConfig):
    name = "agentia.storefront.menus"
    translated_texts = {"Shop": ["MenuItem.label"]}

    def ready(self) -> None:
        from agentia.storefront.menus.models import MenuItem
        from shop import changelog

        changelog.on_change(MenuItem, lambda row: changelog.log_settings())
