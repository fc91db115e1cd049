from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('orders', '0031_past_second_payouts'),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='orderline',
            name='sales_of_a_product',
        ),
    ]
