"""Past orders went by the cheapest rate, and were collected only if paid on collection."""

from django.db import migrations
from django.db.models import F


def record_delivery(apps, schema_editor):
    orders = apps.get_model("orders", "Order").objects
    orders.filter(payment_method="ON_COLLECTION").update(collected=True)
    orders.update(standard_shipping=F("shipping"))


class Migration(migrations.Migration):
    dependencies = [("orders", "0010_delivery_choice")]

    operations = [migrations.RunPython(record_delivery, migrations.RunPython.noop)]
