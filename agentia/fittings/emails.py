"""The confirmation, the cancellation and the calendar file that each carries."""

from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from icalendar import Calendar, Event

from agentia.fittings.models import Fitting
from shop import languages, mail
from shop.current import get_shop
from shop.mail_layout import Layout

FILE_NAME = "fitting.ics"
FILE_TYPE = "text/calendar"
SUBJECTS = {
    "BOOKED": gettext_lazy("Your fitting at %(shop)s is confirmed: %(when)s"),
    "CANCELLED": gettext_lazy("Your fitting at %(shop)s is cancelled: %(when)s"),
    "REQUESTED": gettext_lazy("Your fitting at %(shop)s needs confirming: %(when)s"),
}


def calendar_file(fitting: Fitting) -> bytes:
    """Return the fitting as an iCalendar file. A cancellation replaces the earlier event."""
    shop, event, calendar = get_shop(), Event(), Calendar()
    link = mail.absolute(fitting.link)
    properties = {
        "uid": f"{fitting.code}@agentia",
        "sequence": 1 if fitting.cancelled_at else 0,
        "status": "CANCELLED" if fitting.cancelled_at else "CONFIRMED",
        "dtstamp": fitting.cancelled_at or fitting.booked_at,
        "dtstart": fitting.starts,
        "dtend": fitting.ends,
        "summary": _("Fitting at %(shop)s") % {"shop": shop.name},
        "location": ", ".join(shop.address.splitlines()) or shop.name,
        "description": _("To see or cancel this fitting: %(link)s") % {"link": link},
        "url": link,
    }
    for name, value in properties.items():
        event.add(name, value)
    calendar.add("prodid", "-//Agentia//Fittings//EN")
    calendar.add("version", "2.0")
    calendar.add_component(event)
    return calendar.to_ical()


def send(fitting: Fitting) -> bool:
    """Tell the client how the fitting stands. Returns False if the mailbox has had too much."""
    with languages.using(fitting.language):
        return _send(fitting)


def _send(fitting: Fitting) -> bool:
    shop, link = get_shop(), mail.absolute(fitting.link)
    if not fitting.email_confirmed:
        link += f"?key={fitting.confirmation_key}"
    subject = SUBJECTS[fitting.status] % {"shop": shop.name, "when": fitting.when}
    body = render_to_string("fittings/email.txt", {"fitting": fitting, "shop": shop, "link": link})
    return mail.send(
        to=fitting.email,
        subject=subject,
        body=body,
        layout=Layout(link=link, button=_("Your fitting")),
        attachments=[(FILE_NAME, calendar_file(fitting), FILE_TYPE)] if fitting.holds_slot else [],
        limited=bool(fitting.network),
    )
