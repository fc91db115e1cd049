from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from agentia.accounts.models import User
from agentia.accounts.staff_scopes import DEFAULT, SCOPES
from agentia.agents.api import tokens
from agentia.agents.api.forms import MAX_DAYS
from agentia.agents.api.models import Token
from webmcp.errors import Refusal


class Command(BaseCommand):
    help = "Print a new API token for a staff account, alone on the last line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email", help="the staff account that the token acts for")
        parser.add_argument(
            "--scope",
            action="append",
            help=f"one or more of {', '.join(SCOPES)}. Every token may read. Without this option "
            "it may also ask for what needs approval",
        )
        parser.add_argument("--name", default="API token", help="what the token is for")
        parser.add_argument("--days", type=int, help="after which it expires; never by default")

    def handle(self, *, email: str, name: str, days: int | None, **options: Any) -> None:
        given = " ".join(options["scope"] or DEFAULT)
        scopes = given.lower().replace(",", " ").split()
        if unknown := [scope for scope in scopes if scope not in SCOPES]:
            raise CommandError(f"There is no scope {unknown[0]}. Choose from: {', '.join(SCOPES)}.")
        if days is not None and not 1 <= days <= MAX_DAYS:
            raise CommandError(f"--days must be from 1 to {MAX_DAYS}.")
        if not 0 < len(name.strip()) <= (longest := Token.name.field.max_length or 0):
            raise CommandError(f"--name must have from 1 to {longest} characters.")
        user = User.objects.filter(email=User.normalize_username(email)).first()
        if user is None:
            raise CommandError(f"No account has the address {email}.")
        try:
            token, secret = tokens.create(user=user, name=name.strip(), scopes=scopes, days=days)
        except Refusal as refusal:
            raise CommandError(refusal.messages[0]) from None
        self.stdout.write(f"For {user.email}, with {', '.join(token.scopes)}. It is shown once:")
        self.stdout.write(secret)
