from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0024_fill_brand_slugs")]

    operations = [migrations.AlterField(model_name="brand", name="slug", field=models.SlugField(allow_unicode=True, blank=True, help_text='The end of its page’s address. If you change it, the old address redirects.', max_length=255, unique=True))]
