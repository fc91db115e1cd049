"""The accountant's spreadsheets, and an Italian shop's receipts."""

import io
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from tests.invoices.books import DOCUMENTS, MILAN, ZURICH, assert_says, exported, numbers
from tests.orders.counter import refund

EXPORT = f"{DOCUMENTS}export/"
FISCAL_CODE = "RSSMRA80A01F205X"


def test_an_italian_shop_issues_receipts_and_exports_what_the_state_needs(milan):
    piece = milan.piece(110)
    plain = milan.order(piece, **MILAN)
    person = milan.order(piece, **MILAN, taxNumber=FISCAL_CODE.lower(), sdi="Sample@pec.example.it")
    milan.order(piece, **MILAN, company="=SUM(A1)", taxNumber="00743110157", sdi="0000000")
    abroad = milan.order(piece, **ZURICH)
    refund(milan.owner, person, whole="on")
    assert numbers(person) == [("R-0002", 12200), ("RR-0001", 12200)]
    assert_says(milan.read(plain.documents.get()), "Receipt R-0001", "not a tax invoice")
    assert_says(milan.read(person.documents.first()), FISCAL_CODE, "issued separately")
    assert_says(milan.read(abroad.documents.get()), "Article 8(1)(a) of DPR 633/1972")
    sums = "Country|Rate|Export|Sales|Refunds|Net|Tax|Of the total, invoice asked for"
    assert exported("takings", columns=sums) == [
        "CH|0|Yes|102.16|0.00|102.16|0.00|0.00",
        "IT|22||366.00|-122.00|200.00|44.00|122.00",
    ]
    details = "Type|Company|Partita IVA|Codice fiscale|SDI code|PEC|Province|Net|Tax"
    assert exported("invoice-requests", columns=details)[::2] == [
        f"Invoice|||{FISCAL_CODE}||sample@pec.example.it|MI|90.16|19.84",
        "Invoice|'=SUM(A1)|IT00743110157||'0000000||MI|90.16|19.84",
        f"Credit note|||{FISCAL_CODE}||sample@pec.example.it|MI|-90.16|-19.84",
    ]


def test_a_period_is_whole_days_in_the_shops_time_zone(milan):
    order = milan.order(milan.piece(110), **MILAN)
    order.payments.update(received_at=datetime(2020, 3, 31, 22, 30, tzinfo=UTC))
    assert exported("--to", "2020-03-31", columns="Date") == []
    day = ("--from", "2020-04-01", "--to", "2020-04-01")
    assert exported(*day, columns="Date|Time|Document") == ["2020-04-01|00:30|R-0001"]
    for wrong in (("--from", "soon"), ("--to", "9999-12-31"), (*day[:3], "2020-01-01")):
        with pytest.raises(CommandError):
            exported(*wrong, columns="Date")


def test_staff_download_a_period_without_a_query_for_each_order(paris):
    def download(report, **more):
        with CaptureQueriesContext(connection) as queries:
            data = paris.owner.client.get(EXPORT, {"report": report, **more}).getvalue()
        return io.BytesIO(data), len(queries)

    paris.order(piece := paris.piece(108))
    few = [download(report)[1] for report in ("payments", "payments", "pdfs")][1:]
    paris.order(piece), paris.order(piece)
    (workbook, first), (archive, second) = download("payments"), download("pdfs")
    assert [first, second] == few
    headings, *rows = load_workbook(workbook).active.values
    assert [row[headings.index("Tax in EUR")] for row in rows] == [20, 20, 20]
    assert ZipFile(archive).namelist() == [f"invoices/INV-000{n}.pdf" for n in (1, 2, 3)]
    assert ZipFile(download("pdfs", last="2020-01-01")[0]).namelist() == []
    assert "INV-0003" in paris.owner.client.get(DOCUMENTS, {"q": "inv-0003"}).text
    assert b"ends before" in download("pdfs", first="2021-01-01", last="2020-01-01")[0].read()
