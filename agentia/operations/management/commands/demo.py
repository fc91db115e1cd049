from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentia.accounts.models import User
from agentia.operations import server, startup
from catalog import changes
from catalog.models import Product
from shop.models import Shop

REFUSAL = (
    "This database holds a real shop, which `agentia serve` runs. To see the demo, point "
    "AGENTIA_DATA_DIR at a new directory and leave DATABASE_URL unset."
)


class Command(BaseCommand):
    help = "Serve the demo shop on this machine."
    requires_system_checks = []  # they would load the URLs before DEMO is on

    def add_arguments(self, parser: CommandParser) -> None:
        server.add_arguments(parser)
        parser.add_argument(
            "--products",
            type=server.between(0, 1_000_000),
            default=0,
            help="pad the catalogue to this many with generated pieces",
        )

    def handle(self, *, port: int, workers: int, products: int, **options: Any) -> None:
        settings.DEMO = True
        settings.EMAIL_BACKEND = settings.MAIL_TO_FILES
        with server.reserve("127.0.0.1", port) as listener:
            with startup.alone():
                self.fill(products)
                startup.collect_static()
            server.run(listener, workers=workers, ready=self.announce)

    def fill(self, products: int) -> None:
        if startup.kind() == Shop.Kind.REAL:
            raise CommandError(REFUSAL)
        startup.migrate()
        if startup.kind() == Shop.Kind.NEW:
            if User.objects.exists():
                raise CommandError(REFUSAL)
            with changes.changing():
                if not Product.objects.exists():
                    from agentia.demo.loading import load
                    from agentia.demo.translating import translate

                    load()
                    translate()
                startup.mark(Shop.Kind.DEMO)
        if products:
            from agentia.demo.padding import pad

            pad(products)

    def announce(self) -> None:
        self.stdout.write(f"The demo shop is at {settings.LOCAL_URL}/ (Ctrl+C stops it).")
        self.stdout.write("Sign in as demo@example.com or staff@example.com, with password123.")
        self.stdout.flush()
