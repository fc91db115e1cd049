"""Each order shipped so far went in one parcel, and each replacement in another."""

from itertools import islice

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Q, Sum
from django.db.models.functions import Coalesce

BATCH = 500


def record_parcels(apps, schema_editor):
    def rows(name):
        return apps.get_model("orders", name).objects

    left_at = Coalesce("line__order__shipped_at", "line__order__delivered_at")
    rows("RefundLine").filter(refund__made_at__gte=left_at).update(shipped=True)
    returns = rows("ReturnRequest").filter(withdrawal=OuterRef("withdrawal"))
    rows("WithdrawnLine").filter(Exists(returns)).update(shipped=F("quantity"))
    goods = rows("OrderLine").filter(gift_card=False, order__shipped_at__isnull=False)
    goods.update(shipped=F("quantity") - F("refunded"))

    came_back = Sum("refunds__quantity", filter=Q(refunds__shipped=True), default=0)
    ids = iter(list(rows("Order").exclude(shipped_at=None).order_by("pk").values_list("pk", flat=True)))
    while batch := list(islice(ids, BATCH)):
        facts = ("carrier", "tracking_number", "tracking_url", "shipped_at", "delivered_at")
        found = rows("Order").filter(pk__in=batch).order_by("pk").values(*facts, order_id=F("pk"))
        parcels = rows("Shipment").bulk_create(rows("Shipment").model(**row) for row in found)
        by_order = {parcel.order_id: parcel for parcel in parcels}
        lines = goods.filter(order__in=batch).annotate(sent=F("shipped") + came_back).order_by("pk")
        rows("ShipmentLine").bulk_create(
            content(apps, by_order[line.order_id], line, line.sent) for line in lines if line.sent
        )

    for asked in rows("ReturnRequest").filter(status="REPLACED").select_related("line").order_by("pk"):
        parcel = rows("Shipment").create(
            order_id=asked.line.order_id,
            replaces=asked,
            tracking_number=asked.tracking_number,
            shipped_at=asked.requested_at,  # the only day that was kept
        )
        part = content(apps, parcel, asked.line, asked.quantity)
        if asked.line.size != asked.exchange_size:  # the line was split, and is the old size
            part.title = f"{asked.line.name}, {asked.exchange_size}"
            part.own_title = part.sku = ""
        part.save()


def content(apps, parcel, line, quantity):
    return apps.get_model("orders", "ShipmentLine")(
        shipment=parcel,
        line=line,
        title=", ".join(filter(None, [line.name, line.label])),
        own_title=line.own_title,
        sku=line.sku,
        quantity=quantity,
    )


class Migration(migrations.Migration):
    dependencies = [("orders", "0027_shipments_and_timeline")]

    operations = [migrations.RunPython(record_parcels, migrations.RunPython.noop)]
