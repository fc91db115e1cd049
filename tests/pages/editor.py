"""Sends the page editor's form as its page would."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from agentia.storefront.pages.models import Page
from catalog.models import Product

ADD = "/admin/pages/page/add/"


def photograph(size=(800, 400)):
    """Return a PNG whose left half is red and whose right half is blue."""
    image, file = Image.new("RGB", size, "red"), io.BytesIO()
    image.paste("blue", (size[0] // 2, 0, *size))
    image.save(file, "PNG")
    return file.getvalue()


def upload(data=None):
    return SimpleUploadedFile("scene.png", data or photograph())


def product_id(slug):
    return Product.objects.get(slug=slug).pk


def admin_url(slug, step="change"):
    return f"/admin/pages/page/{Page.objects.get(slug=slug).pk}/{step}/"


def send(client, *sections, at=None, action="publish", **fields):
    """Save the page whose slug is `at`, or else a new one. A section is its kind and fields."""
    revision = 0 if at is None else Page.objects.get(slug=at).revision
    data = {"title": "About us", "revision": revision, "action": action, "sections": [], **fields}
    for n, (kind, values) in enumerate(sections):
        data["sections"].append(f"s{n}:{kind}")
        data |= {f"s{n}-{name}": value for name, value in values.items()}
    return client.post(ADD if at is None else admin_url(at), data)


def text(words):
    return "text", {"text": words}
