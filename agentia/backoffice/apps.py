from django.contrib.admin import apps


class ShopAdminConfig(apps.AdminConfig):
    default = False
