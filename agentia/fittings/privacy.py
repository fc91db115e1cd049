"""An account's fittings, for its data export and its erasure."""

from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from agentia.accounts.models import User
from agentia.fittings import services
from agentia.fittings.models import Fitting, FittingQuerySet

EXPORTED = ("code", "starts", "name", "email", "phone", "guests", "notes", "cancelled_at")


def fittings_of(user: User) -> FittingQuerySet:
    """Return those booked while signed in, and as a guest if the address is confirmed."""
    as_guest = Q(user=None, email__iexact=user.email) if user.email_confirmed else Q()
    return Fitting.objects.filter(Q(user=user) | as_guest)


def export(user: User) -> dict[str, Any]:
    return {"fittings": list(fittings_of(user).values(*EXPORTED))}


def erase(user: User) -> None:
    for fitting in fittings_of(user).coming():
        services.cancel(fitting)
    fittings_of(user).delete()


def warnings(user: User) -> list[str]:
    return [
        _("Your fitting on %(when)s is cancelled.") % {"when": each.when}
        for each in fittings_of(user).coming()
    ]
