from django.db import migrations

from catalog.vocabulary import colors


def give_families(apps, schema_editor):
    """Give a family to each colour that has none. Those that have one keep it."""
    variants = apps.get_model("catalog", "Variant")._base_manager.order_by()
    spellings = apps.get_model("catalog", "Spelling").objects.filter(kind="color", family="")
    lacking = variants.filter(color_family="").exclude(color="")
    tags = dict.fromkeys(spellings.values_list("meaning", flat=True), "")
    tags.update(lacking.order_by("-pk").values_list("color", "product__tags").iterator())
    by_family = {}
    for name, hints in tags.items():
        by_family.setdefault(colors.filed_under(name, hints), []).append(name)
    for family, names in by_family.items():
        for start in range(0, len(names), 500):
            batch = names[start : start + 500]
            lacking.filter(color__in=batch).update(color_family=family)
            spellings.filter(meaning__in=batch).update(family=family)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0009_bulk_jobs")]
    operations = [migrations.RunPython(give_families, migrations.RunPython.noop)]
