"""What the owner does in the admin, and sample pictures for it."""

import io
import re

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from tests import untidy
from tests.helpers import Agent

LOOK, MENUS, MAIL = "/admin/look/look/1/change/", "/admin/menus/menuitem/", "/admin/look/mail/"
NIGHT = {"background": "#131211", "text": "#f1ede4", "accent": "#c9ab72", "pairing": "couture"}
IVORY = {"background": "#fbfaf8", "text": "#111111", "accent": "#111111", "pairing": "classic"}


def svg(inside='<path d="M20 20h160v20H20z"/>'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 60">{inside}</svg>'.encode()


def picture(kind, ground, mark="black"):
    """Return a square mark of 100 pixels with wide margins."""
    image, file = Image.new("RGBA" if kind == "PNG" else "RGB", (400, 200), ground), io.BytesIO()
    image.paste(mark, (150, 50, 250, 150))
    image.save(file, kind)
    return file.getvalue()


def upload(owner, data):
    reply = owner.post("/admin/pictures/", {"file": SimpleUploadedFile("picture", data)})
    return reply.json()["token"]


def save_look(owner, **values):
    """A picture goes as browsers send it: its token, and then the empty file input."""
    sent = {k: [upload(owner, v), ""] if isinstance(v, bytes) else v for k, v in values.items()}
    return owner.post(LOOK, IVORY | sent)


def stored(url):
    with default_storage.open(url.partition("/media/")[2]) as file:
        return Image.open(io.BytesIO(file.read()))


def save_menu(owner, menu, *rows, **more):
    """Each row is a target, with "-" before it if nested, and then its label and address."""
    address = f"{MENUS}?menu={menu}"
    rows = [[*row, "", ""] for row in ([row] if isinstance(row, str) else row for row in rows)]
    data = {
        "version": re.search(r'name="version" value="(\w+)"', owner.get(address).text)[1],
        "target": [row[0].lstrip("-") for row in rows],
        "nested": ["on" if row[0].startswith("-") else "" for row in rows],
        "label": [row[1] for row in rows],
        "address": [row[2] for row in rows],
    }
    return owner.post(address, data | more)


def buy_scarves():
    """Order two scarves as the member, and return her agent and the order's number."""
    member = Agent().sign_in(untidy.MEMBER)
    type(member.user).objects.update(email_confirmed=True)
    assert member.call("add_to_cart", productId=untidy.SCARF, quantity=2)["success"]
    return member, member.confirm("create_order")["order"]["orderId"]
