from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentia.accounts.models import User
from agentia.accounts.security import factors


class Command(BaseCommand):
    help = "Remove an account's passkeys and one-time codes, for someone who has lost them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", help="the account's address")

    def handle(self, *, email: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(email)
        except User.DoesNotExist:
            raise CommandError(f"No account has the address {email}.") from None
        factors.reset(user=user)
        self.stdout.write(f"{user} is signed out everywhere, and now signs in by password.")
