"""Launching and withdrawing campaigns. The shelf starts and ends them by the clock."""

from collections.abc import Collection, Mapping
from datetime import datetime

from django.db import connection

from catalog import bulk, changes, shelf
from catalog.models import Campaign, CampaignPrice
from catalog.services import price_history


def stage(
    job: bulk.Job, *, name: str, starts: datetime, ends: datetime, prices: Mapping[int, int]
) -> Campaign:
    """Add a campaign and its prices, by variant id, to the job. `launch` it once that is live."""
    campaign = Campaign(name=name, starts=starts, ends=ends)
    job.add([campaign])
    job.add(CampaignPrice(campaign=campaign, variant_id=pk, price=n) for pk, n in prices.items())
    return campaign


def launch(campaign: Campaign, *, featured: Collection[int]) -> None:
    """Give a staged campaign its placements, in the transaction in which its job goes live."""
    campaign.featured.add(*featured)
    changes.touch(campaign.product_ids(), settings=True, prices=not campaign.job_id)


def withdraw(campaign: Campaign) -> None:
    """Take a campaign away at once, with its prices, placements and banner."""
    with changes.changing(), connection.cursor() as cursor:
        changes.touch(campaign.product_ids(), prices=False)
        price_history.end_campaign(campaign.pk)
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
