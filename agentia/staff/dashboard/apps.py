from django.apps import apps
from django.contrib.admin import apps as admin
from django.db.models.signals import post_migrate


class ShopAdminConfig(admin.AdminConfig):
    default = False
    default_site = "agentia.staff.dashboard.site.ShopAdminSite"

    def ready(self) -> None:
        super().ready()
        from agentia.staff.dashboard.groups import create_groups

        # Apps get their permissions in order, and this one comes after all that a group names.
        post_migrate.connect(create_groups, sender=apps.get_app_config("oauth2_provider"))
