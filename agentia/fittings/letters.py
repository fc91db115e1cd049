"""The confirmation, the cancellation and the calendar file that each carries."""

from django.template.loader import render_to_string
from icalendar import Calendar, Event

from agentia.fittings.models import Fitting
from catalog import mail, shelf

FILE_NAME = "fitting.ics"
FILE_TYPE = "text/calendar"


def calendar_file(fitting: Fitting) -> bytes:
    """A cancellation keeps the event's id and raises its sequence, so that it replaces it."""
    shop, event, calendar = shelf.shop(), Event(), Calendar()
    link = mail.absolute(fitting.link)
    properties = {
        "uid": f"{fitting.code}@agentia",
        "sequence": 1 if fitting.cancelled_at else 0,
        "status": "CANCELLED" if fitting.cancelled_at else "CONFIRMED",
        "dtstamp": fitting.cancelled_at or fitting.booked_at,
        "dtstart": fitting.starts,
        "dtend": fitting.ends,
        "summary": f"Fitting at {shop.name}",
        "location": ", ".join(shop.address.splitlines()) or shop.name,
        "description": f"To see or cancel this fitting: {link}",
        "url": link,
    }
    for name, value in properties.items():
        event.add(name, value)
    calendar.add("prodid", "-//Agentia//Fittings//EN")
    calendar.add("version", "2.0")
    calendar.add_component(event)
    return calendar.to_ical()


def send(fitting: Fitting) -> None:
    shop = shelf.shop()
    state = "cancelled" if fitting.cancelled_at else "confirmed"
    context = {"fitting": fitting, "shop": shop, "link": mail.absolute(fitting.link)}
    mail.send(
        to=fitting.email,
        subject=f"Your fitting at {shop.name} is {state}: {fitting.when}",
        body=render_to_string("fittings/letter.txt", context),
        attachments=[(FILE_NAME, calendar_file(fitting), FILE_TYPE)],
    )
