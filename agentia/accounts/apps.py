from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "agentia.accounts"
