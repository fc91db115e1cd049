import sys
from getpass import getpass
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentia.accounts.models import User
from agentia.operations import startup
from agentia.settings.environment import env
from cart.models import TaxRate
from cart.places import Place
from cart.tax import vat_rates
from cart.tax.territories import territory_of
from catalog import changes
from catalog.models import Variant
from shop import languages, money
from shop.current import get_shop
from shop.models import Shop

# What is asked, and the default, if there is one.
QUESTIONS = {
    "name": ("The shop's name", ""),
    "currency": ("Currency", "USD"),
    "country": ("Country, in two letters", "US"),
    "time_zone": ("Time zone", "UTC"),
    "email": ("The owner's e-mail address", ""),
    "password": ("The owner's password", ""),
}


def flag(field: str) -> str:
    return f"--{field.replace('_', '-')}"


class Command(BaseCommand):
    help = "Start a real shop. Asks for what the flags leave out."

    def add_arguments(self, parser: CommandParser) -> None:
        for field, (question, default) in QUESTIONS.items():
            parser.add_argument(flag(field), help=question + (f" ({default})" if default else ""))
        parser.add_argument(
            "--languages",
            default="en",
            help=f"Any of {', '.join(languages.NAMES)}, with commas, the main one first (en)",
        )
        parser.add_argument("--no-input", action="store_true", help="never ask")
        parser.epilog = "AGENTIA_OWNER_PASSWORD keeps the password out of the process list."

    def handle(self, *, no_input: bool, **given: Any) -> None:
        main, *others = language_codes(given["languages"])
        with startup.alone():
            startup.refuse_demo()
            startup.migrate()
        if User.objects.filter(is_superuser=True).exists():
            raise CommandError(
                "This shop is set up already. Change its settings in the admin, or an owner's "
                "password with `agentia changepassword EMAIL`."
            )
        given["password"] = given["password"] or env.str("AGENTIA_OWNER_PASSWORD", "")
        complete = all(given[field] or default for field, (_, default) in QUESTIONS.items())
        answers: dict[str, str] = {}
        for field, (_, default) in QUESTIONS.items():
            if given[field] or complete or no_input:
                answers[field] = self.accept(field, given[field] or default, answers)
            else:
                answers[field] = self.ask(field, answers)
        password = answers.pop("password")
        with changes.changing():
            Shop.objects.update(
                kind=Shop.Kind.REAL, main_language=main, other_languages=others, **answers
            )
            changes.touch(settings=True)
            User.objects.create_superuser(answers["email"], password)
            about_tax = start_vat(answers["country"])
        self.stdout.write(
            f"{answers['name']} is set up. Run `agentia serve`, then sign in at /admin/, where a "
            "checklist leads to the launch."
        )
        if about_tax:
            self.stdout.write(about_tax)

    def accept(self, field: str, text: str, answers: dict[str, str]) -> str:
        try:
            return clean(field, text, answers)
        except ValidationError as error:
            raise CommandError(f"{flag(field)}: {' '.join(error.messages)}") from error

    def ask(self, field: str, answers: dict[str, str]) -> str:
        question, default = QUESTIONS[field]
        prompt = f"{question} [{default}]: " if default else f"{question}: "
        secret = field == "password" and sys.stdin.isatty()
        while True:
            try:
                text = (getpass if secret else input)(prompt) or default
                if not sys.stdin.isatty():  # a script cannot correct itself
                    return self.accept(field, text, answers)
                answer = clean(field, text, answers)
                if secret and getpass("The password again: ") != answer:
                    raise ValidationError("The two passwords differ.")
                return answer
            except ValidationError as error:
                self.stderr.write(" ".join(error.messages))
            except (EOFError, KeyboardInterrupt):
                raise CommandError(f"Nothing was set up. Answer, or pass {flag(field)}.") from None


def language_codes(text: str) -> list[str]:
    codes = list(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not codes or set(codes) - set(languages.NAMES):
        known = ", ".join(languages.NAMES)
        raise CommandError(f"--languages: Choose from {known}, with commas, the main one first.")
    return codes


def start_vat(country: str) -> str:
    """Give an EU or UK shop its standard rate, inside its prices, and return a line about it."""
    territory = territory_of(Place(country))
    if not territory.in_vat_area:
        return ""
    Shop.objects.update(prices_include_tax=True, export_prices=Shop.ExportPrices.NET)
    vat_rates.add_standard_rates([territory.country])
    rate = TaxRate.objects.get(country=territory.country, region="", tax_class=None)
    return (
        f"Prices include VAT at {rate.percent.normalize():f}%. Check that under Tax rates in the "
        "admin, where one click adds the EU countries' rates."
    )


def clean(field: str, text: str, answers: dict[str, str]) -> str:
    if not text.strip():
        raise ValidationError("This is needed.")
    if field == "password":
        validate_password(text, User(email=answers["email"]))
        return text
    text = text.strip().upper() if field in ("currency", "country") else text.strip()
    Shop._meta.get_field(field).clean(text, None)  # type: ignore[union-attr]
    if field == "email" and User.objects.filter(email=text.lower()).exists():
        raise ValidationError("A customer has this address. Give the owner another.")
    if field == "currency" and Variant.objects.exists():
        present = get_shop().currency
        if money.decimals(text) != money.decimals(present):
            raise ValidationError(
                f"Prices are already stored in {present}, whose decimals differ. Set the shop up "
                "in a new database, then import them."
            )
    return text
