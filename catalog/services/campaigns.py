"""Launching and withdrawing campaigns. The shelf starts and ends them by the clock."""

from collections.abc import Collection, Mapping
from datetime import datetime

from django.db import connection

from catalog import changes, shelf
from catalog.models import Campaign, CampaignPrice


def launch(
    *,
    name: str,
    starts: datetime,
    ends: datetime,
    prices: Mapping[int, int],
    featured: Collection[int],
) -> Campaign:
    """`prices` is by variant id, and `featured` holds product ids."""
    with changes.changing():
        campaign = Campaign.objects.create(name=name, starts=starts, ends=ends)
        CampaignPrice.objects.bulk_create(
            CampaignPrice(campaign_id=campaign.pk, variant_id=pk, price=price)
            for pk, price in prices.items()
        )
        campaign.featured.add(*featured)
        changes.touch(campaign.product_ids())
    return campaign


def withdraw(campaign: Campaign) -> None:
    """Take a campaign away at once, with its prices, placements and banner."""
    with changes.changing(), connection.cursor() as cursor:
        changes.touch(campaign.product_ids())
        # Deleting through the ORM would log each price by itself, at a query apiece.
        cursor.execute("DELETE FROM catalog_campaignprice WHERE campaign_id = %s", [campaign.pk])
        campaign.delete()


def placed_ids() -> set[int]:
    """The products that running campaigns feature, or that a previewed one would."""
    view = shelf.current()
    running = [campaign.pk for campaign in view.campaigns if campaign.pk]
    staged = {pk for pk, featured in view.overlay.featured.items() if featured}
    placed = Campaign.featured.through.objects.filter(campaign__in=running)
    return {
        *placed.values_list("product_id", flat=True),
        *(staged if view.overlay.campaign else ()),
    }
