from django.db import migrations
from django.utils import timezone

INSERT = (
    "INSERT INTO catalog_priceperiod"
    " (variant_id, campaign_id, price, compare_at, market_prices, starts, ends, declared) "
)


def open_history(apps, schema_editor):
    """Begin the history now, with today's prices and those of campaigns that are not over."""
    now = schema_editor.connection.ops.adapt_datetimefield_value(timezone.now())
    schema_editor.execute(
        INSERT + "SELECT v.id, NULL, v.price, v.compare_at, v.market_prices, %s, NULL, false"
        " FROM catalog_variant v JOIN catalog_product p ON p.id = v.product_id WHERE p.published",
        [now],
    )
    schema_editor.execute(
        INSERT + "SELECT o.variant_id, c.id, o.price, NULL, NULL,"
        " CASE WHEN c.starts > %s THEN c.starts ELSE %s END, c.ends, false"
        " FROM catalog_campaignprice o JOIN catalog_campaign c ON c.id = o.campaign_id"
        " WHERE c.ends > %s",
        [now] * 3,
    )


def close_history(apps, schema_editor):
    apps.get_model("catalog", "PricePeriod").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("catalog", "0015_makers_and_price_history")]

    operations = [migrations.RunPython(open_history, close_history)]
