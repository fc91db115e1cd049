"""The admin's exports, as a spreadsheet opens them."""

import codecs
import csv
import io

import openpyxl
import pytest

from catalog.models import Product
from orders.models import Order, Shipment

PIECE = (
    "Handle,Title,Option1 Name,Option1 Value,SKU,Price,Stock,Charge tax\n"
    "crepe,=Crêpe 围巾,Size,00,0012,12.50,3,false\ncrepe,,,1/2,12E3,12.50,4,true\n"
)


def export(client, model, action):
    url = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
    chosen = list(model.objects.order_by("pk").values_list("pk", flat=True)[:1])
    return client.post(url, {"action": action, "_selected_action": chosen}).getvalue()


def csv_rows(data):
    assert data.startswith(codecs.BOM_UTF8)
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def sheet_rows(data):
    header, *rows = openpyxl.load_workbook(io.BytesIO(data), data_only=True).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_admins_csv_is_the_commands_with_a_byte_order_mark(load, run, owner):
    load(PIECE)
    data = export(owner, Product, "export")
    assert data == codecs.BOM_UTF8 + run("export_products").encode()
    assert [(row["Variant SKU"], row["Variant Taxable"]) for row in csv_rows(data)] == [
        ("'0012", "false"),
        ("'12E3", "true"),
    ]


def test_the_workbook_keeps_text_as_text_and_imports_again_unchanged(load, owner):
    load(PIECE)
    data = export(owner, Product, "export_xlsx")
    columns = ("Title", "Option1 Value", "Variant SKU", "Variant Price", "Variant Inventory Qty")
    assert [[row[name] for name in columns] for row in sheet_rows(data)] == [
        ["=Crêpe 围巾", "00", "0012", 12.5, 3],
        [None, "1/2", "12E3", 12.5, 4],
    ]
    assert "0 new, 0 changed, 1 unchanged" in load(data, "--update-stock")


def test_orders_keep_their_accents_postcodes_and_tracking_numbers(demo, owner):
    number = "9400100000000000000006"
    Order.objects.update(full_name="Zoë Sample", zip_code="02108")
    Shipment.objects.update(tracking_number=number)
    columns = ("Full name", "Zip code", "Tracking number")
    row = csv_rows(export(owner, Order, "export_csv"))[0]
    assert [row[name] for name in columns] == ["Zoë Sample", "'02108", f"'{number}"]
    row = sheet_rows(export(owner, Order, "export_xlsx"))[0]
    assert [row[name] for name in columns] == ["Zoë Sample", "02108", number]
    assert round(row["Total"] * 100) == Order.objects.order_by("pk")[0].total


@pytest.mark.parametrize(("kind", "read"), [("csv", csv_rows), ("xlsx", sheet_rows)])
def test_the_audit_log(owner, shopper, kind, read):
    shopper.call("search_products", query="crêpe")
    shopper.call("get_cart")
    url = f"/admin/webmcp/toolcall/export/{kind}/"
    assert url in owner.get("/admin/webmcp/toolcall/").text
    [row] = read(owner.get(url, {"tool": "search_products"}).getvalue())
    assert (row["Tool"], row["Arguments"]) == ("search_products", '{"query":"crêpe"}')
    assert shopper.client.get(url).status_code == 302
