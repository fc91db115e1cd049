import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('orders', '0026_payment_links'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='order',
            name='additions_made',
            field=models.PositiveSmallIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name='order',
            name='adds_to',
            field=models.ForeignKey(blank=True, help_text='The paid order that its pieces were added to, and travel with.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='additions', to='orders.order'),
        ),
        migrations.AddField(
            model_name='orderline',
            name='shipped',
            field=models.PositiveIntegerField(default=0, help_text='Units in parcels, less refunds.'),
        ),
        migrations.AddField(
            model_name='refund',
            name='gesture',
            field=models.BooleanField(default=False, help_text='A sum, for which nothing comes back.'),
        ),
        migrations.AddField(
            model_name='refundline',
            name='shipped',
            field=models.BooleanField(default=False, help_text='They had left the shop.'),
        ),
        migrations.AddField(
            model_name='withdrawnline',
            name='shipped',
            field=models.PositiveIntegerField(default=0, help_text='Of those, the units to send back.'),
        ),
        migrations.AlterField(
            model_name='order',
            name='shipped_at',
            field=models.DateTimeField(blank=True, help_text='Its latest parcel.', null=True),
        ),
        migrations.CreateModel(
            name='OrderEvent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('placed', 'Placed'), ('paid', 'Paid'), ('changed', 'Changed'), ('ready', 'Ready'), ('shipped', 'Shipped'), ('tracking', 'Tracking'), ('arrived', 'Arrived'), ('delivered', 'Delivered'), ('cancelled', 'Cancelled'), ('refunded', 'Refunded'), ('payout', 'Payout'), ('return', 'Return'), ('withdrawal', 'Withdrawal'), ('dispute', 'Dispute'), ('mail', 'Mail'), ('note', 'Note')], max_length=10)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('text', models.TextField()),
                ('note', models.TextField(blank=True, help_text='What a person typed. An erasure empties it.')),
                ('subject_id', models.BigIntegerField(editable=False, help_text='The parcel, refund or other row that it is about.', null=True)),
                ('role', models.CharField(blank=True, choices=[('shopper', 'The shopper'), ('staff', 'A former colleague'), ('stripe', 'Stripe'), ('shop', 'The shop')], max_length=7)),
                ('channel', models.CharField(blank=True, max_length=20)),
                ('agent', models.CharField(blank=True, max_length=200)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='orders.order')),
            ],
            options={
                'verbose_name': 'timeline entry',
                'verbose_name_plural': 'timeline entries',
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Shipment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('carrier', models.CharField(blank=True, max_length=60)),
                ('tracking_number', models.CharField(blank=True, max_length=80)),
                ('tracking_url', models.URLField(blank=True, max_length=500, verbose_name='tracking link')),
                ('shipped_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('delivered_at', models.DateTimeField(blank=True, null=True)),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shipments', to='orders.order')),
                ('replaces', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='replacement', to='orders.returnrequest')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='ShipmentLine',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('own_title', models.CharField(blank=True, editable=False, help_text='In the shop’s main language.', max_length=1100)),
                ('title', models.CharField(help_text='As it was sent.', max_length=1100, verbose_name='piece')),
                ('sku', models.CharField(blank=True, max_length=255)),
                ('quantity', models.PositiveIntegerField()),
                ('line', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shipment_lines', to='orders.orderline')),
                ('shipment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lines', to='orders.shipment')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
    ]
