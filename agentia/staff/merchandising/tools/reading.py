"""The tools that read the shop's figures, rules, campaigns and history."""

from django.http import HttpRequest
from django.utils import timezone

from agentia.staff.merchandising.forms import HistoryForm, ProductListForm
from agentia.staff.merchandising.models import Commit, Rules
from agentia.staff.merchandising.services import (
    changesets,
    commits,
    figures,
    sales,
    selection,
    summary,
)
from agentia.staff.merchandising.services.commits import Rollback
from agentia.staff.merchandising.services.figures import Figures, Offer
from agentia.staff.merchandising.services.margins import Margins
from agentia.staff.merchandising.tools import common, outputs
from agentia.staff.merchandising.tools.common import amounts, given, moment, reading_tool
from catalog import shelf
from shop.current import get_shop
from shop.money import plain
from webmcp.budget import Paged
from webmcp.errors import Result
from webmcp.forms import PagedForm

USUAL_LIMIT = 10


@reading_tool(output=outputs.SUMMARY)
def get_store_summary(request: HttpRequest) -> Result:
    """Start here: the shop's date and time zone, stock, recent sales, how many pieces sell slowly,
    and unfinished change sets. The desk's order is begin_changeset, stage, validate_changeset,
    request_commit, a person's approval, then commit_approved_changes."""
    rules, shop, changeset = Rules.current(), get_shop(), changesets.own(request.user)
    current, now = summary.current(rules), timezone.localtime()
    totals, bands = current.totals, figures.band_sizes(current)
    return {
        "shop": shop.name,
        "currency": shop.currency,
        "now": moment(now),
        "weekday": f"{now:%A}",
        "timeZone": shop.time_zone,
        "products": sum(bands.values()),
        "sellers": bands,
        "unitsInStock": totals.stock,
        "stockAtCost": plain(totals.stock_cost),
        "weeks": rules.weeks,
        "unitsSold": totals.sold,
        "revenue": plain(totals.revenue),
        "runningCampaigns": len(shelf.current().campaigns),
        "changeset": changeset
        and {
            "changesetId": changeset.pk,
            "title": changeset.title,
            "revision": changeset.revision,
            "status": common.status(changeset),
        },
        "otherChangesets": changesets.listed(besides=changeset),
    }


def _product(piece: Figures, offer: Offer, margins: Margins, best: int | None) -> Result:
    entry = {"productId": piece.slug, **amounts("price", piece.prices), "cost": None}
    if offer.prices:
        entry |= amounts("campaignPrice", offer.prices)
    if piece.costs:
        entry |= amounts("cost", piece.costs) | {"floor": plain(margins.highest_floor(piece))}
    entry |= {"margin": margins.thinnest(piece), "stock": piece.stock, "sold": piece.sold}
    entry |= {"weeksOfCover": piece.weeks_of_cover, "seller": piece.band}
    placed = {"featured": piece.featured or None, "campaignFeatured": offer.featured or None}
    return entry | given({"bestPrice": best and plain(best), **placed})


@reading_tool(form=ProductListForm, output=outputs.PRODUCTS)
def list_products(
    request: HttpRequest, *, offset: int, limit: int | None, **filters: str
) -> Result:
    """List pieces, slowest first, with regular price, cost, margin %, floor (the lowest price
    that keeps the least margin), stock, recent units sold, weeks of cover (null with no sales) and
    band. bestPrice is the allowed cut that earns most revenue under the assumed sensitivity.
    campaignPrice is what shoppers pay while a campaign runs."""
    rules = Rules.current()
    ids, margins = selection.select(summary.current(rules), **filters), Margins(rules)
    sensitivity = (changesets.own(request.user) or rules).sensitivity
    pieces = figures.read(ids[offset : offset + (limit or USUAL_LIMIT)], rules).values()
    offers = figures.offers(pieces)
    entries = (
        _product(p, offers[p.id], margins, margins.best_price(p, sensitivity)) for p in pieces
    )
    return {"products": Paged(entries, offset=offset, total=len(ids)), "total": len(ids)}


@reading_tool(output=outputs.POLICIES)
def get_store_policies(request: HttpRequest) -> Result:
    """Get the rules that block a change set or warn about it, and how seller bands are set."""
    rules = Rules.current()
    return {
        "minMarginPercent": float(rules.least_margin),
        "block": [
            f"A margin, (price - cost) / price, under {rules.least_margin}% on any variant",
            *(["A discount on a strong seller"] if rules.protect_strong else []),
            "A price of zero or less",
            "A campaign that does not end after it starts, or that unfeatures a piece",
            "A live value that has changed since staging",
        ],
        "warn": [
            f"A cut or a rise of more than {rules.deep_cut}%",
            "An unknown cost",
            "A coupon that could take the margin under the floor",
            "Another campaign's price that would apply instead",
            "A campaign that is already over",
        ],
        "sellerBands": sales.band_rule(rules),
        "campaigns": "With a campaign, a set's prices and placements last for its dates; without, "
        "they stay. Where campaigns overlap, the lowest price wins and every placement holds.",
        "approval": "A person approves one revision on the desk. Any edit voids the approval.",
    }


@reading_tool(form=PagedForm, output=outputs.CAMPAIGNS)
def list_campaigns(request: HttpRequest, *, offset: int, limit: int | None) -> Result:
    """List committed campaigns, latest first: scheduled, running or ended."""
    found = figures.campaigns()
    total = found.count()
    entries = (
        {
            "name": campaign.name,
            "starts": moment(campaign.starts),
            "ends": moment(campaign.ends),
            "status": figures.phase_of(campaign),
            "pieces": campaign.pieces,
        }
        for campaign in found[offset : offset + (limit or USUAL_LIMIT)]
    )
    return {"campaigns": Paged(entries, offset=offset, total=total), "total": total}


def _commit(commit: Commit, rollbacks: dict[int, Rollback]) -> Result:
    undone = rollbacks.get(commit.pk)
    return given(
        {
            "commitId": commit.pk,
            "title": commit.title,
            "at": moment(commit.committed_at),
            "stagedBy": commit.staged_by,
            "approvedBy": commit.approved_by,
            "changeCount": commit.size,
            "campaign": common.campaign(commit),
            "rollsBack": commit.reverts_id,
            "rolledBackBy": undone and undone.commit_id,
            "partlyRolledBack": (undone and undone.partial) or None,
        }
    )


@reading_tool(form=HistoryForm, output=outputs.HISTORY)
def get_commit_history(
    request: HttpRequest, *, commit_id: int | None, offset: int, limit: int | None
) -> Result:
    """List commits, latest first, with who staged and approved them; or one commit's changes."""
    stop, rollbacks = offset + (limit or USUAL_LIMIT), commits.rollbacks()
    if commit_id:
        commit = commits.find(commit_id)
        changes, total = commit.changes()[offset:stop], len(commit.records)
        page = Paged(map(common.change, changes), offset=offset, total=total)
        return {"commit": _commit(commit, rollbacks), "changes": page, "total": total}
    total = Commit.objects.count()
    entries = (_commit(row, rollbacks) for row in Commit.objects.defer("records")[offset:stop])
    return {"commits": Paged(entries, offset=offset, total=total), "total": total}
