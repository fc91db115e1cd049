"""A change set weighed against the live shop: what the page, the tools and the commit all see."""

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from agentia.staff.merchandising.models import ChangeSet, Rules
from agentia.staff.merchandising.services import figures
from agentia.staff.merchandising.services.lines import BLOCK, CONFLICT, Line, Move
from agentia.staff.merchandising.services.margins import Margins, demand, percent
from agentia.staff.merchandising.services.policies import Policies
from shop import markets


@dataclass
class Takings:
    """Expected sales of the repriced pieces. Profit covers those whose cost is known."""

    units: float = 0
    takings: float = 0
    costed: float = 0
    gain: float = 0
    has_costs: bool = False

    def add(self, units: float, price: int, move: Move) -> None:
        self.units += units
        self.takings += units * price
        if move.cost is not None:
            self.has_costs = True
            self.costed += units * move.margins.net(price)
            self.gain += units * (move.margins.net(price) - move.cost)

    @property
    def revenue(self) -> int:
        return round(self.takings)

    @property
    def profit(self) -> int:
        return round(self.gain)

    @property
    def margin(self) -> float | None:
        return percent(self.gain, self.costed)


@dataclass
class Forecast:
    sensitivity: Decimal
    days: float
    before: Takings
    after: Takings

    @property
    def assumption(self) -> str:
        return f"Assumed, not measured: each 1% off sells {self.sensitivity.normalize():f}% more."


class Review:
    def __init__(self, changeset: ChangeSet, rules: Rules) -> None:
        self.changeset, self.rules = changeset, rules
        staged, margins = list(changeset.changes.all()), Margins(rules)
        pieces = figures.read({change.product_id for change in staged}, rules)
        self.lines = [Line(change, pieces.get(change.product_id), margins) for change in staged]
        policies = Policies(changeset, margins)
        for line in self.lines:
            policies.check(line)
        self.set_violations = list(policies.of_set())
        found = [*self.set_violations, *(v for line in self.lines for v in line.all_violations)]
        self.blocks = [violation for violation in found if violation.severity == BLOCK]
        self.warnings = [violation for violation in found if violation.severity != BLOCK]
        self.conflicts = [violation for violation in self.blocks if violation.rule == CONFLICT]
        self.size = len(staged) + bool(changeset.campaign or changeset.withdraws)

    @property
    def reprices_abroad(self) -> bool:
        return bool(markets.defined()) and any(line.moves for line in self.lines)

    def forecast(self, sensitivity: Decimal | None = None) -> Forecast | None:
        """Forecast sales over the campaign's dates, or as many weeks as the bands look back."""
        plan, window = self.changeset.campaign, timedelta(weeks=self.rules.weeks)
        period = plan.ends - plan.starts if plan and plan.ends > plan.starts else window
        assumed = self.changeset.sensitivity if sensitivity is None else sensitivity
        forecast = Forecast(assumed, round(period / timedelta(days=1), 1), Takings(), Takings())
        moves = [(move, line.change.restores) for line in self.lines for move in line.moves]
        for move, restores in moves:
            usual = move.piece.usual * (period / window) * len(move.skus) / len(move.piece.skus)
            stock = sum(float("inf") if sku.stock is None else sku.stock for sku in move.skus)
            # The recent pace is taken to be that of the old price, to which a rollback returns.
            base = move.after if restores else move.before
            for side, price in (forecast.before, move.before), (forecast.after, max(move.after, 0)):
                side.add(min(usual * demand(base, price, assumed), stock), price, move)
        return forecast if moves else None
