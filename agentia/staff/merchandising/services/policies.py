"""What blocks a change set, what earns a warning, and what conflicts with the live shop."""

from collections.abc import Iterator
from math import ceil

from django.utils import timezone

from agentia.staff.merchandising.models import Change, ChangeSet, Commit
from agentia.staff.merchandising.services import figures
from agentia.staff.merchandising.services.discounts import Exposure
from agentia.staff.merchandising.services.figures import Figures
from agentia.staff.merchandising.services.lines import BLOCK, CONFLICT, WARN, Line, Move, Violation
from agentia.staff.merchandising.services.margins import Margins
from cart import reach
from catalog.models import Campaign, CampaignPrice
from catalog.services import price_history
from catalog.shelf.pricing import percent_off
from shop import consumer_law
from shop.money import display

Finding = tuple[str, str, str, int | None]  # rule, severity, message, nearest price


class Policies:
    """Reads what the checks need once, so that a line costs no query."""

    def __init__(self, changeset: ChangeSet, margins: Margins) -> None:
        self.changeset, self.rules = changeset, margins.rules
        self.campaign = changeset.campaign
        self.starts = max(timezone.now(), changeset.starts or timezone.now())
        self.least = f"{self.rules.least_margin.normalize():f}%"
        self.exposure = Exposure(changeset, self.starts)
        self.offers = self._overlapping_offers()
        self.lowest_lately = self._lowest_lately()

    def _overlapping_offers(self) -> dict[int, tuple[int, str]]:
        """Return each variant's lowest price in other campaigns while this set would hold."""
        plan, others = self.campaign, Campaign.objects.filter(ends__gt=self.starts)
        offers = CampaignPrice.objects.filter(
            campaign__in=others.filter(starts__lt=plan.ends) if plan else others,
            variant__product__in=self.changeset.changes.values("product_id"),
        )
        rows = offers.order_by("-price").values_list("variant_id", "price", "campaign__name")
        return {pk: (price, name) for pk, price, name in rows}

    def _lowest_lately(self) -> dict[int, int]:
        """Return each variant's lowest price of the 30 days before this set, if EU law asks."""
        if not any(map(consumer_law.eu_rules_apply, reach.countries())):
            return {}
        return price_history.lowest_before(self.starts, self.changeset.changes.values("product_id"))

    def of_set(self) -> Iterator[Violation]:
        if plan := self.campaign:
            starts, ends = (
                f"{timezone.localtime(moment):%Y-%m-%d %H:%M}"
                for moment in (plan.starts, plan.ends)
            )
            if plan.ends <= plan.starts:
                message = f"The campaign ends at {ends}, but starts at {starts}. End it after that."
                yield Violation("campaign_dates", BLOCK, message)
            elif plan.ends <= timezone.now():
                message = f"The campaign ended at {ends}, so nobody would see it."
                yield Violation("campaign_over", WARN, message)
        if self.changeset.withdraws:
            yield from self._of_withdrawal(self.changeset.withdraws)

    def _of_withdrawal(self, undone: Commit) -> Iterator[Violation]:
        if undone.live_campaign() is None:
            message = f"The campaign of commit {undone.pk} has been withdrawn since. Discard this."
            yield Violation(CONFLICT, BLOCK, message)
            return
        priced = [change for change in undone.changes() if change.kind == Change.Kind.PRICE]
        pieces = figures.read((change.product_id for change in priced), self.rules)
        if later := [c.name for c in priced if _conflict(c, pieces.get(c.product_id))]:
            message = (
                f"{len(later)} of its pieces changed after the campaign was committed, such as "
                f"{later[0][:80]}. Those later changes stay."
            )
            yield Violation("later_change", WARN, message)

    def check(self, line: Line) -> None:
        """Note each violation on the line, or on the price that it is about."""
        change = line.change
        about = change.slug, change.name
        if conflict := _conflict(change, line.piece):
            line.violations.append(Violation(CONFLICT, BLOCK, conflict, *about))
        if self.campaign and change.after is False:
            message = "A campaign only adds placements. Unfeature this in a set without a campaign."
            line.violations.append(Violation("campaign_placement", BLOCK, message, *about))
        # Any commit can be rolled back, even to a price that today's rules would not allow.
        lenient = change.restores and not self.campaign
        for move in line.moves:
            move.violations = [
                Violation(rule, WARN if lenient else severity, text, *about, move, near)
                for rule, severity, text, near in self._of_price(move)
                if not (change.restores and rule in ("deep_cut", "steep_rise", "prior_price"))
            ]

    def _of_price(self, move: Move) -> Iterator[Finding]:
        allowed = f"The lowest allowed price is {display(move.lowest)}."
        if move.after <= 0:
            message = f"{display(move.after)} is not above zero. {allowed}"
            yield "price_not_positive", BLOCK, message, move.lowest
            return
        if move.after < move.floor:
            message = (
                f"{display(move.after)} leaves a margin of {move.margin}% on a cost of "
                f"{display(move.cost or 0)}, under {self.least}. {allowed}"
            )
            yield "margin_floor", BLOCK, message, move.lowest
        if move.after < move.before and move.margins.protects(move.piece):
            message = (
                f"A strong seller ({move.piece.sold} sold in {move.piece.weeks} weeks) may not be "
                f"discounted. {allowed}"
            )
            yield "strong_seller", BLOCK, message, move.lowest
        yield from self._warnings(move)
        yield from self._of_reduction(move)

    def _warnings(self, move: Move) -> Iterator[Finding]:
        if move.after < (mild := ceil(move.before * (100 - self.rules.deep_cut) / 100)):
            message = (
                f"A cut of {-(move.change or 0):g}% is more than {self.rules.deep_cut}%, which "
                f"would be {display(mild)}."
            )
            yield "deep_cut", WARN, message, max(mild, move.lowest)
        if 0 < (most := move.before * (100 + self.rules.deep_cut) // 100) < move.after:
            message = (
                f"A rise of {move.change:,}% is more than {self.rules.deep_cut}%, which would be "
                f"{display(most)}."
            )
            yield "steep_rise", WARN, message, most if most >= move.lowest else None
        if move.cost is None:
            yield "unknown_cost", WARN, "The cost is unknown, so the margin is unchecked.", None
        elif move.after >= move.floor:
            paid, coupon = self.exposure.worst_case(move, move.after)
            if paid < move.floor:
                safe = self._coupon_proof(move)
                margin = move.margins.margin(paid, move.cost)
                left = "no margin" if margin is None else f"a margin of {margin}%"
                advice = f" From {display(safe)} no discount does that." if safe else ""
                message = f"{coupon} could take it to {display(paid)}, leaving {left}.{advice}"
                yield "coupon_margin", WARN, message, safe
        if offers := [self.offers[sku.id] for sku in move.skus if sku.id in self.offers]:
            price, name = min(offers)
            if price < move.after or (not self.campaign and price != move.after):
                message = f"While “{name}” runs, its price of {display(price)} applies instead."
                yield "campaign_overlap", WARN, message, None

    def _of_reduction(self, move: Move) -> Iterator[Finding]:
        """Warn of a cut that is smaller by law than it looks, or is no reduction at all."""
        lowest = min(self.lowest_lately.get(sku.id, move.before) for sku in move.skus)
        if max(move.after, lowest) >= move.before:
            return
        message = f"Its lowest price in the 30 days before is {display(lowest)}, so in the EU "
        if move.after >= lowest:
            message += f"{display(move.after)} is no reduction, and may not be shown as one."
        else:
            message += f"this is {percent_off(move.after, lowest)}% off that price, and no more."
        yield "prior_price", WARN, message, None

    def _coupon_proof(self, move: Move) -> int | None:
        """Return the lowest price that no discount takes under the floor, unless it is far off."""
        low, high = move.after, move.floor * 16
        if self.exposure.worst_case(move, high)[0] < move.floor:
            return None
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (
                (middle, high)
                if self.exposure.worst_case(move, middle)[0] < move.floor
                else (low, middle)
            )
        return high


def _conflict(change: Change, piece: Figures | None) -> str:
    if piece is None:
        return "The piece has been deleted. Unstage this change."
    advice = "Stage it again or unstage it."
    if change.kind == Change.Kind.FEATURED:
        if piece.featured == change.before:
            return ""
        return f"It has since been {'featured' if piece.featured else 'unfeatured'}. {advice}"
    for pk, expected in change.before.items():
        sku = piece.skus.get(int(pk))
        if sku is None:
            return f"One of its variants has since been deleted. {advice}"
        if sku.price != expected:
            found = f"from {display(expected)} to {display(sku.price)}"
            return f"Its live price has since changed {found}. {advice}"
    return ""
