import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('orders', '0029_tracking_is_on_parcels'),
    ]

    operations = [
        migrations.AddField(
            model_name='order',
            name='shared_discounts',
            field=models.JSONField(blank=True, default=list, editable=False),
        ),
        migrations.CreateModel(
            name='SecondPayout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reference', models.CharField(max_length=255)),
                ('amount', models.BigIntegerField()),
                ('recovered', models.BigIntegerField(verbose_name='store credit taken back')),
                ('made_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='second_payouts', to='orders.order')),
                ('payment', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='second_payouts', to='orders.payment')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
    ]
