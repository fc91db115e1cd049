from django.utils import timezone

from agentia.accounts.models import SignIn
from orders.privacy import finish_erasures


def run() -> None:
    SignIn.objects.filter(expires_at__lt=timezone.now()).delete()
    finish_erasures()
