from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Round",
            fields=[("minute", models.DateTimeField(primary_key=True, serialize=False))],
            options={"verbose_name": "upkeep round", "ordering": ["-minute"]},
        ),
    ]
