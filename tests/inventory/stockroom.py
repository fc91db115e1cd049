"""The stockroom's pages, worked as a person and their scripts work them."""

import re
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.models import Variant

SHEET = Path(__file__).with_name("supplier_sheet.csv").read_bytes()


class Screen:
    """The stock screen, with the grids of these SKUs opened on it."""

    def __init__(self, client, reason, *skus):
        self.client, self.names = client, {}
        key = client.get("/admin/inventory/", {"reason": reason}).context["key"]
        self.fields = {"key": key, "reason": reason}
        for sku in skus:
            grid = client.get("/admin/inventory/find/", {"scan": sku}).text
            pk = re.search(r'data-scanned="(\d+)"', grid)[1]
            self.names[sku] = re.search(rf'name="(units-{pk}-\d+)"', grid)[1]

    def send(self, *quantities, **more):
        cells = dict(zip(self.names.values(), quantities, strict=True))
        return self.client.post("/admin/inventory/", self.fields | cells | more)


class Upload:
    """A supplier's sheet, from its upload to its import."""

    def __init__(self, client, content=SHEET, *, supplier="Sartoria Esempio", name="order.csv"):
        content = content.encode() if isinstance(content, str) else content
        sent = {"supplier": supplier, "file": SimpleUploadedFile(name, content)}
        self.client, self.page = client, client.post("/admin/inventory/sheets/", sent, follow=True)
        self.url = self.page.request["PATH_INFO"]

    @property
    def meanings(self):
        return {column.heading: column.meaning for column in self.page.context["seen"].columns}

    @property
    def problems(self):
        return [str(problem) for problem in self.page.context["seen"].problems]

    def fields(self, meanings=None, **more):
        form, plan = self.page.context["form"], self.page.context["plan"]
        chosen = self.meanings | (meanings or {})
        fields = {name: chosen[column.heading] for name, column in form.columns.items()}
        usual = {"addsStock": "on", "brand": form.initial["brand"], "shown": plan and plan.digest}
        return {name: value or "" for name, value in (fields | usual | more).items()}

    def preview(self, meanings=None, **more):
        self.page = self.client.post(self.url, self.fields(meanings, **more), follow=True)
        return self

    def run(self, meanings=None, **more):
        return self.preview(meanings, **more, **{"import": "on"}).page.text


def stock_of(name):
    """Return a product's stock by each variant's options."""
    return {str(variant): variant.stock for variant in Variant.objects.filter(product__name=name)}
