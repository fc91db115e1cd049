from django.db import migrations


def forget_summary(apps, schema_editor):
    """The stored figures followed another rule, so the whole shop is counted again."""
    apps.get_model("merchandising", "ShopSummary").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("merchandising", "0005_approval_needs_passkey")]

    operations = [migrations.RunPython(forget_summary, forget_summary)]
