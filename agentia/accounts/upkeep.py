from django.utils import timezone

from agentia.accounts.models import SignIn
from agentia.accounts.security import challenges, codes, passkeys
from orders.privacy import finish_erasures


def run() -> None:
    SignIn.objects.filter(expires_at__lt=timezone.now()).delete()
    challenges.prune()
    codes.prune()
    passkeys.lapse_overdue()
    finish_erasures()
