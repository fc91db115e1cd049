import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('catalog', '0027_discount_periods'),
        ('orders', '0029_tracking_is_on_parcels'),
    ]

    operations = [
        migrations.CreateModel(
            name='PendingOrder',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('order_id', models.BigIntegerField(db_index=True)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('second', models.BigIntegerField(db_index=True)),
                ('net', models.BigIntegerField(default=0)),
                ('tax', models.BigIntegerField(default=0)),
                ('refunds', models.BigIntegerField(default=0, help_text='With their tax, and positive.')),
                ('units', models.IntegerField(default=0)),
                ('tracked_units', models.IntegerField(default=0, help_text='Those whose stock is counted.')),
                ('returned', models.IntegerField(default=0, help_text='Units refunded or exchanged once sent.')),
                ('cost', models.BigIntegerField(default=0)),
                ('uncosted', models.BigIntegerField(default=0, help_text='The net of goods of unknown cost.')),
                ('payment_id', models.BigIntegerField(db_index=True)),
                ('country', models.CharField(max_length=2)),
                ('channel', models.CharField(max_length=20)),
                ('agent', models.TextField()),
                ('orders', models.SmallIntegerField(default=0, help_text='1 for a payment, unless it adds to an order.')),
                ('delivery_net', models.BigIntegerField(default=0)),
                ('delivery_tax', models.BigIntegerField(default=0)),
                ('delivery_refunds', models.BigIntegerField(default=0)),
                ('gift_cards', models.BigIntegerField(default=0, help_text='Sold, and so in no other amount.')),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='orders.order')),
            ],
            options={
                'verbose_name': 'report',
                'permissions': [('view_report', 'Can view reports')],
                'abstract': False,
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='EntryLine',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('second', models.BigIntegerField(db_index=True)),
                ('net', models.BigIntegerField(default=0)),
                ('tax', models.BigIntegerField(default=0)),
                ('refunds', models.BigIntegerField(default=0, help_text='With their tax, and positive.')),
                ('units', models.IntegerField(default=0)),
                ('tracked_units', models.IntegerField(default=0, help_text='Those whose stock is counted.')),
                ('returned', models.IntegerField(default=0, help_text='Units refunded or exchanged once sent.')),
                ('cost', models.BigIntegerField(default=0)),
                ('uncosted', models.BigIntegerField(default=0, help_text='The net of goods of unknown cost.')),
                ('variant_id', models.BigIntegerField(null=True)),
                ('size', models.CharField(max_length=255)),
                ('name', models.CharField(help_text='For when the product is deleted.', max_length=255)),
                ('brand', models.CharField(help_text='For when the product is deleted.', max_length=255)),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='orders.order')),
                ('product', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='catalog.product')),
            ],
            options={
                'abstract': False,
                'default_permissions': (),
                'indexes': [models.Index(fields=['product', 'second'], name='entries_of_a_product')],
            },
        ),
    ]
