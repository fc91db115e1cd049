from django.apps import AppConfig
from django.db.models.signals import post_migrate


class PagesConfig(AppConfig):
    name = "agentia.storefront.pages"
    verbose_name = "Content"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from agentia.storefront.pages import editing, published
        from agentia.storefront.pages.models import Page
        from catalog import changes, pictures
        from catalog.services import phrases, policy_search

        changes.watch(Page, settings=True)
        pictures.holders[Page] = editing.all_pictures
        phrases.providers["Pages"].append(editing.all_texts)
        policy_search.other_passages.append(published.passages)
        post_migrate.connect(editing.create_home, sender=self)
