import shop.fields
from django.db import migrations, models


def fill_sizes(apps, schema_editor):
    """A replacement renames its line, so there the size that was sent is read from the title."""
    returns, lines = (apps.get_model("orders", name) for name in ("ReturnRequest", "OrderLine"))
    own = lines.objects.filter(pk=models.OuterRef("line"))
    returns.objects.update(size=models.Subquery(own.values("size")))
    renamed = returns.objects.filter(line__returns__status="REPLACED").distinct()
    for asked in renamed.select_related("line"):
        now = asked.line.label.split(" / ")
        then = asked.title.removeprefix(f"{asked.line.name}, ").split(" / ")
        asked.size = dict(zip(now, then, strict=False)).get(asked.size, asked.size)[:255]
        asked.save(update_fields=["size"])


class Migration(migrations.Migration):

    dependencies = [
        ('orders', '0023_discount_of_a_line'),
    ]

    operations = [
        migrations.AddField(
            model_name='orderline',
            name='unit_cost',
            field=shop.fields.MoneyField(blank=True, help_text='When it was sold, in the shop’s currency, if known.', null=True),
        ),
        migrations.AddField(
            model_name='returnrequest',
            name='size',
            field=models.CharField(blank=True, help_text='As it was sent.', max_length=255),
        ),
        migrations.RunPython(fill_sizes, migrations.RunPython.noop),
    ]
