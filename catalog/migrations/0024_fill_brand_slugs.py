from django.db import migrations

from catalog.handles import slug_for_name


def fill(apps, schema_editor):
    brands = apps.get_model("catalog", "Brand")._base_manager
    rows, taken = list(brands.order_by("pk")), set()
    for brand in rows:
        brand.slug = slug_for_name(brand.name, taken.__contains__)
        taken.add(brand.slug)
    brands.bulk_update(rows, ["slug"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0023_collections")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
