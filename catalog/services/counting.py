"""What a count makes of the stock, when pieces have come and gone since it began.

The shop cannot know whether a piece was counted before or after it moved, so staff are asked.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Q

from catalog.bulk.batches import batched
from catalog.models import StockMove, Variant
from catalog.services import stock
from webmcp.errors import Refusal

#: The moves that set a variant's stock to a figure, which a later count replaces.
RECOUNTS = (stock.Reason.COUNTED, stock.Reason.IMPORTED)
MAX_MARKS_A_QUERY = 200  # SQLite limits the depth of a condition

#: By the id of a question's move, whether its pieces are in the figure that was counted.
Answers = Mapping[int, bool]


@dataclass(frozen=True)
class Question:
    """Pieces that came, or went, during a count. Those of one order are taken together."""

    variant: Variant
    move: StockMove
    units: int


class Unanswered(Refusal):
    """A count cannot be saved until each of its `questions` has an answer."""

    def __init__(self, questions: list[Question]) -> None:
        message = "Stock has moved since this count began. Say whether you counted those pieces."
        super().__init__("STOCK_MOVED", message)
        self.questions = questions


def moves_since(marks: Mapping[int, int]) -> dict[int, list[StockMove]]:
    """Return by variant id its moves after its mark in the ledger, oldest first."""
    moved = defaultdict(list)
    for batch in batched(list(marks.items()), MAX_MARKS_A_QUERY):
        later = Q(*(Q(variant=pk, pk__gt=last) for pk, last in batch), _connector=Q.OR)
        for move in StockMove.objects.filter(later).order_by("pk"):
            moved[move.variant_id].append(move)
    return moved


class Count:
    """The units of one variant that staff found, and its moves since they began."""

    def __init__(self, variant: Variant, found: int, moves: list[StockMove]) -> None:
        self.variant, self.found = variant, found
        level = variant.stock - sum(move.change for move in moves)
        #: What is owed on backorder, as a negative number. No rail shows it.
        self.owed = min(level, 0)
        by_cause: dict[str | int, Question] = {}
        for move in moves:
            before, level = level, level + move.change
            if move.reason in RECOUNTS:
                continue
            is_sale = move.reason in stock.SALES
            units = max(level, 0) - max(before, 0) if is_sale else move.change
            self.owed += move.change - units
            cause = (is_sale and move.note) or move.pk
            units += by_cause[cause].units if cause in by_cause else 0
            by_cause[cause] = Question(variant, move, units)
        self._moved = [each for each in by_cause.values() if each.units]
        self.questions = self._moved if found else []  # a count of none holds none of them

    def stock(self, answers: Answers) -> int:
        """Take off what she counted and has gone, and add what has come and she did not count."""
        after = self.found + self.owed
        for each in self._moved:
            was_counted = bool(self.found) and answers[each.move.pk]
            if was_counted == (each.units < 0):
                after += each.units
        return after if self.variant.backorder else max(after, 0)


def settle(counts: list[Count], answers: Answers) -> dict[int, int]:
    """Return each variant's new stock by its id, or raise `Unanswered`."""
    questions = [question for count in counts for question in count.questions]
    if any(question.move.pk not in answers for question in questions):
        raise Unanswered(questions)
    return {count.variant.pk: count.stock(answers) for count in counts}
