from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("orders", "0028_parcels_of_past_orders")]

    operations = [
        migrations.RemoveField(
            model_name='order',
            name='carrier',
        ),
        migrations.RemoveField(
            model_name='order',
            name='tracking_number',
        ),
        migrations.RemoveField(
            model_name='order',
            name='tracking_url',
        ),
        migrations.RemoveField(
            model_name='returnrequest',
            name='tracking_number',
        ),
    ]
