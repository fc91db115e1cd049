from django.db import migrations, models


def mark_unread(apps, schema_editor):
    """Have the background worker read the descriptions, so that starting takes no longer."""
    products = apps.get_model("catalog", "Product")._base_manager
    products.exclude(description="").update(details_unread=True)


class Migration(migrations.Migration):

    dependencies = [
        ('catalog', '0013_vectors'),
    ]

    operations = [
        migrations.AddField(
            model_name='product',
            name='colorway_group',
            field=models.CharField(blank=True, help_text='Products with the same word here are shown as colours of one piece, and a word that no other has keeps this one apart. If empty, colours are found by name.', max_length=60, verbose_name='colour group'),
        ),
        migrations.AddField(
            model_name='product',
            name='corrected_details',
            field=models.CharField(blank=True, editable=False, max_length=120),
        ),
        migrations.AddField(
            model_name='product',
            name='details_unread',
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name='product',
            name='size_system',
            field=models.CharField(blank=True, choices=[('EU', 'European'), ('IT', 'Italian'), ('FR', 'French'), ('DE', 'German'), ('UK', 'British'), ('US', 'American'), ('JP', 'Japanese'), ('AU', 'Australian')], help_text='Whose numbers a size such as 42 is in. If empty, the brand’s is worked out.', max_length=2),
        ),
        migrations.AlterField(
            model_name='product',
            name='care',
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AlterField(
            model_name='product',
            name='collar',
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AlterField(
            model_name='product',
            name='fabric',
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AlterField(
            model_name='product',
            name='fit',
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AlterField(
            model_name='product',
            name='origin',
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AlterField(
            model_name='product',
            name='sleeve',
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(condition=models.Q(('details_unread', True)), fields=['id'], name='details_unread'),
        ),
        migrations.RunPython(mark_unread, migrations.RunPython.noop),
    ]
