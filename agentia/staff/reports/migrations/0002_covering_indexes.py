from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('catalog', '0028_bookings_and_suppliers'),
        ('orders', '0032_drop_index_of_sales'),
        ('reports', '0001_initial'),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='entryline',
            name='entries_of_a_product',
        ),
        migrations.AlterField(
            model_name='entry',
            name='second',
            field=models.BigIntegerField(),
        ),
        migrations.AlterField(
            model_name='entryline',
            name='second',
            field=models.BigIntegerField(),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['second'], name='entries_by_time'),
        ),
        migrations.AddIndex(
            model_name='entryline',
            index=models.Index(fields=['product', 'second', 'order', 'net', 'tax', 'refunds', 'units', 'tracked_units', 'returned', 'cost', 'uncosted'], name='sums_by_product'),
        ),
        migrations.AddIndex(
            model_name='entryline',
            index=models.Index(fields=['size', 'second', 'order', 'net', 'tax', 'refunds', 'units', 'tracked_units', 'returned', 'cost', 'uncosted'], name='sums_by_size'),
        ),
    ]
