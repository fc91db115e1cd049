"""What a shopper tells the shop about themselves."""

from decimal import Decimal

from agentia.accounts.models import User


def save_profile(
    *, user: User, name: str, language: str = "", **sizes: str | Decimal | None
) -> None:
    if not any(isinstance(value, Decimal) for value in sizes.values()):
        sizes["unit"] = None
    user.name = name
    user.language = language or user.language
    user.sizes = {
        key: float(value) if isinstance(value, Decimal) else value
        for key, value in sizes.items()
        if value
    }
    user.save(update_fields=["name", "language", "sizes"])
