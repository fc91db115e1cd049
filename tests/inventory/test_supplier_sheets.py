import io

import pytest
import xlsxwriter

from agentia.agents.api import tokens
from catalog.bulk import batches
from catalog.models import Product, StockMove, Supplier, SupplierSheet, Variant
from catalog.suppliers import reading
from catalog.suppliers.columns import Sheet
from catalog.transfer.cells import Cells
from tests.counter.till import COAT, left
from tests.inventory.stockroom import SHEET, Upload, stock_of

JACKET, SKIRT = "Giacca in lino", "Gonna a pieghe"
BOTH = {"Articolo": "article", "Descrizione": "name", "Colore": "color", "Costo": "cost"}


def drafts():
    return Product.objects.filter(published=False).exclude(slug="brouillon")


def test_the_sample_sheet_makes_two_drafts_with_three_variants_and_six_units(owner):
    upload = Upload(owner.client)
    rest = {"Taglia": "size", "Q.tà": "quantity", "Prezzo al pubblico": "price"}
    assert upload.meanings == BOTH | rest
    assert "€1,250.00" in upload.page.text and not drafts()
    sent = upload.fields(brand="Esempio", **{"import": "on"})
    for _ in range(2):
        assert "6 units booked in" in owner.client.post(upload.url, sent, follow=True).text
    assert stock_of(JACKET) == {"42 / Blu": 2, "44 / Blu": 3}
    assert stock_of(SKIRT) == {"40 / Nero": 1} and drafts().count() == 2
    jacket = Variant.objects.get(sku="GC-101-BLU-42")
    assert (jacket.price, jacket.cost, jacket.color_family) == (125000, 21000, "Blue")
    assert (jacket.product.brand.name, jacket.moves.get().note) == (
        "Esempio",
        "Sartoria Esempio: order.csv",
    )
    assert not SupplierSheet.objects.get().content


def test_dashes_totals_and_other_spellings_change_nothing(owner):
    untidy = SHEET.decode().replace("pubblico\n", "pubblico\n;;;-;-;;\n") + "Totale;;;126;6;;\n"
    untidy = untidy.replace("Blu;44;3;", "BLU;４４;3 pz;").replace(";42;", ";42.0;")
    Upload(owner.client, untidy.encode("utf-16")).run()
    jackets = Variant.objects.filter(product__name=JACKET).values_list("size", "color", "stock")
    assert list(jackets) == [("42", "Blu", 2), ("44", "Blu", 3)] and drafts().count() == 2


def test_the_same_sheet_again_is_questioned_whatever_the_shop_has_renamed(owner):
    Upload(owner.client).run()
    Variant.objects.filter(sku="GC-101-BLU-42").update(sku="MINE", option2="Navy", color="Navy")
    Product.objects.filter(name=SKIRT).update(name="Pleated skirt")
    again = Upload(owner.client, SHEET.replace(b";3;", b";4;"), supplier="sartoria ESEMPIO")
    assert "This looks like" in again.page.text and "This looks like" in again.run()
    assert stock_of("Pleated skirt") == {"40 / Nero": 1}
    again.run(again="on")
    assert stock_of(JACKET) == {"42 / Navy": 4, "44 / Blu": 7}
    assert (drafts().count(), Supplier.objects.count()) == (2, 1)


def test_a_confirmation_makes_drafts_now_and_its_delivery_adds_the_stock_later(owner):
    assert "No stock was added" in Upload(owner.client).run(addsStock="")
    assert stock_of(SKIRT) == {"40 / Nero": 0}
    Upload(owner.client).run()
    assert stock_of(SKIRT) == {"40 / Nero": 1}


def test_columns_that_she_matches_are_previewed_first_and_remembered(owner):
    upload = Upload(owner.client, "Kod;Nazwa;Rozmiar;Ilość;Cena\nK1;Koszula;M;2;90\n")
    assert "Say which column" in upload.problems[0]
    meanings = {"Kod": "article", "Nazwa": "name", "Rozmiar": "size", "Ilość": "quantity"}
    assert "Only one column" in upload.preview(meanings | {"Cena": "size"}).problems[0]
    assert "new preview first" in upload.run({"Cena": "price"}) and not drafts()
    upload.run()
    following = Upload(owner.client, "Oferta\nCena;Ilość;Kod;Nazwa;Rozmiar\n90;1;K1;Koszula;L\n")
    following.run()
    assert stock_of("Koszula") == {"M": 2, "L": 1}
    assert not any(Upload(owner.client, "Kod;Cena\nK1;90\n", supplier="Other").meanings.values())


def test_a_workbook_with_sizes_across_merged_cells_and_totals(owner):
    rows = [
        ["Sample order 7"],
        ["Style No.", "Style name", "Colour code", "Colour", "S", "M", "L", "Qty", "Price", "RRP"],
        ["KNITWEAR"],
        [1001, "Crew neck", "01", "Black", 1, 2, "-", 3, 80, 220.5],
        ["", "", "02", "Ivory", "", 1, 4, 5],
        ["Style No.", "Style name", "Colour code", "Colour", 36, 37.5, "Tg 39"],
        [2002, "Loafer", "01", "Black", "", 2, 1, 3, 120, 390],
        ["Total", "", "", "", 1, 5, 5, 11],
    ]
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    Upload(owner.client, file.getvalue(), name="order.xlsx").run()
    crew = {"S / Black": 1, "M / Black": 2, "M / Ivory": 1, "L / Ivory": 4}
    assert stock_of("Crew neck") == crew
    assert stock_of("Loafer") == {"37.5 / Black": 2, "39 / Black": 1} and drafts().count() == 2
    ivory = Variant.objects.get(sku="1001-IVORY-L")
    assert (ivory.price, ivory.cost) == (22050, 8000)


@pytest.mark.parametrize(
    ("header", "carriage"),
    [
        ("Item;Description;Size;Ordered;Qty Shipped;Unit Price;RRP (GBP)", "Freight charges"),
        (
            "Cod. Art.;Descrizione;Tg.;Q.tà ordinata;Q.tà consegnata;Prezzo unitario;IVA",
            "Spese di trasporto",
        ),
        ("Référence;Désignation;Taille;Qté commandée;Qté livrée;PU HT;PVC £", "Frais de port"),
        ("Art.-Nr.;Bezeichnung;Größe;Bestellt;Geliefert;Einzelpreis;Gesamt", "Versandkosten"),
    ],
)
def test_a_delivery_note_gives_what_came_at_its_cost_and_no_carriage(db, header, carriage):
    sheet = Sheet(
        io.BytesIO(f"{header}\nA-1;Coat;T38;4;3;95,00;22\n;{carriage};;1;1;18;22".encode()), {}
    )
    [line] = reading.read(sheet, Cells(sheet))
    assert (line.size, line.quantity, line.cost, line.price) == ("38", 3, 9500, None)


def test_what_may_be_misread_is_said_and_another_currency_is_refused(owner):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for code in ("W-1", "M-1"):
            tab = book.add_worksheet()
            tab.write_row(0, 0, ["Style", "Name", "Qty", "Price", "Wholesale (USD)"])
            tab.write_row(1, 0, [code, "Shirt", 2, 200, 90])
    upload = Upload(owner.client, file.getvalue(), name="order.xlsx")
    assert "Only tab 1 was read" in upload.page.text and "Is it the cost" in upload.page.text
    assert "is in USD" in upload.preview({"Wholesale (USD)": "cost"}).problems[0]


def test_known_pieces_gain_stock_and_sizes_but_keep_their_prices(owner):
    sheet = (
        "Code,Description,Size,Qty,Cost,Retail,EAN\n"
        "EB-375,Pump,37 1/2,2,100,300,8001234567897\n"
        "EB-39,Pump,39,1,100,300,\n"
    )
    upload = Upload(owner.client, sheet)
    upload.preview({"Code": "sku"})
    assert (
        "keeps its price of €260.00" in upload.page.text and "on sale at once" in upload.page.text
    )
    upload.run()
    assert stock_of("Escarpins à bride") == {"37.5": 2, "38": 0, "39": 1} and not drafts()
    assert {v.price for v in Variant.objects.filter(product__slug="escarpins")} == {26000}
    Upload(owner.client, f"Barcode,SKU,Qty\n8001234567897,,3\n,{COAT},1\n").run()
    assert (left("EB-375"), left(COAT)) == (5, 7)


def test_no_agent_puts_a_new_size_on_sale_without_her(owner, client):
    def sheet(size):
        csv = f"SKU,Name,Size,Qty\nEB-375,Pump,37.5,1\nEB-{size},Pump,{size},1\n"
        return {"supplier": "Sample", "csv": csv, "apply": True, "again": True}

    def by_token(scopes, size):
        secret = tokens.create(user=owner.user, name="Warehouse", scopes=scopes)[1]
        url, headers = "/api/tools/import_supplier_sheet", {"Authorization": f"Bearer {secret}"}
        return client.post(url, sheet(size), "application/json", headers=headers).json()

    assert by_token(["stock"], 39)["error"] == "UNAUTHORIZED_ACCESS"
    assert by_token(["stock", "propose"], 39)["approvalUrl"]
    asked = owner.reply("import_supplier_sheet", **sheet(39))["confirm"]
    assert "Goes on sale at once" in asked["html"] and "39" not in stock_of("Escarpins à bride")
    assert owner.click(asked["url"])["imported"] and by_token(["stock"], 39)["imported"]
    assert stock_of("Escarpins à bride")["39"] == 2


def test_a_short_code_of_another_supplier_is_another_piece(owner):
    for supplier, name in (("One", "Shirt"), ("Two", "Trousers"), ("Three", "Shirt")):
        sheet = f"Item,Name,Size,Qty,Price\n101,{name},M,{len(supplier)},50\n"
        Upload(owner.client, sheet, supplier=supplier).run()
    assert (stock_of("Shirt"), stock_of("Trousers")) == ({"M": 8}, {"M": 3})


def test_each_bad_row_is_named_and_nothing_is_imported(owner):
    rows = (
        "A-1;Coat;M;tre;9",
        "A-1;Coat;L;-3;9",
        "A-2;Hat;M;1;$88,50",
        "A-3;Top;S/M/L;3;9",
        "A-4;;M;1;",
    )
    upload = Upload(owner.client, "\n".join(["Art;Nome;Taglia;Q.tà;RRP", *rows, "A-5;Belt;;1;9"]))
    assert upload.problems == [
        "Row 2, Q.tà: “tre” is not a number.",
        "Row 3, Q.tà: -3 cannot have been delivered.",
        "Row 4, RRP: “$88,50” is not an amount in EUR.",
        "Row 5, Taglia: “S/M/L” is several sizes. Give each a row.",
        "Row 6: The shop has no A-4, and a new piece needs a name.",
    ]
    upload.run()
    assert not drafts() and not StockMove.objects.filter(reason="received")
    across = Upload(owner.client, "Art,S,M,Qty,RRP\nA1,1,2,4,9\n")
    assert across.problems == ["Row 2, Qty: The sizes add up to 3, and not to 4."]


def test_a_picture_or_an_empty_file_is_refused_at_the_upload(owner):
    assert "a picture, a PDF" in Upload(owner.client, b"%PDF-1.7").page.text
    assert "empty" in Upload(owner.client, b"").page.text and not Supplier.objects.exists()


def test_a_sheet_too_long_for_one_transaction_is_staged(transactional_db, owner, monkeypatch):
    monkeypatch.setattr(batches, "MAX_ROWS", 2)
    Upload(owner.client).run(brand="Esempio")
    assert stock_of(JACKET) == {"42 / Blu": 2, "44 / Blu": 3}


def test_her_agent_adds_the_pieces_from_a_sheet_and_she_approves_their_publishing(owner, client):
    sheet = {"supplier": "Sartoria Esempio", "csv": SHEET.decode()}
    seen = owner.call("import_supplier_sheet", **sheet, columns=["costo="])
    assert (seen["drafts"], seen["units"], seen["columns"]["Costo"]) == (2, 6, "")
    assert not (seen["imported"] or drafts() or Supplier.objects.exists())
    done = owner.call("import_supplier_sheet", **sheet, apply=True)
    assert owner.call("import_supplier_sheet", **sheet, apply=True)["error"] == "ALREADY_BOOKED"
    assert stock_of(JACKET) == {"42 / Blu": 2, "44 / Blu": 3}
    ids = [piece["productId"] for piece in done["pieces"]]
    reply = owner.reply("publish_products", productIds=ids)
    assert "€1,250.00" in reply["confirm"]["html"] and drafts().count() == 2
    assert owner.click(reply["confirm"]["url"])["published"] == 2
    assert client.get(f"/products/{ids[0]}/").status_code == 200


def test_her_agent_imports_the_sheet_that_she_uploaded(owner):
    assert "No uploaded sheet" in owner.call("import_supplier_sheet")["message"]
    Upload(owner.client)
    assert "no column" in owner.call("import_supplier_sheet", columns=["X=cost"])["message"]
    assert owner.call("import_supplier_sheet", apply=True)["units"] == 6
    assert SupplierSheet.objects.get().imported_at


def test_a_piece_is_drafted_once_and_not_published_without_a_price(owner):
    variants = [{"size": "Large", "quantity": 2}, {"size": "S", "barcode": "8001234567897"}]
    piece = {"name": "Linen shirt", "price": 0, "variants": variants, "description": "100% linen"}
    made = owner.call("draft_product", **piece)
    assert [row["stock"] for row in made["variants"]] == [0, 2]
    assert owner.call("draft_product", **piece)["error"] == "ALREADY_EXISTS"
    assert owner.call("draft_product", **piece | {"variants": [{"size": "M"}]})["productId"]
    product = drafts().get()
    assert (product.fabric, product.category.name) == ("100% Linen", "Shirts")
    assert "no price" in owner.call("publish_products", productIds=[made["productId"]])["message"]
