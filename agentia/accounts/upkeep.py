from django.utils import timezone

from agentia.accounts.models import SignIn


def run() -> None:
    SignIn.objects.filter(expires_at__lt=timezone.now()).delete()
