"""Book the payouts that followed a refund, as far as disputes and the cards' ledger know them."""

from django.db import migrations
from django.db.models import F, Max, Sum


def book_payouts(apps, schema_editor):
    def rows(name):
        return apps.get_model("orders", name).objects

    found = {}
    moves = rows("GiftCardMove").filter(reason="revoked", card__line=None).order_by()
    for move in moves.values("order", "note").annotate(taken=-Sum("change"), last=Max("at")):
        if move["taken"]:
            payment = rows("Payment").get(order=move["order"], accepted=True)
            amounts = {"amount": move["taken"], "recovered": move["taken"]}
            found[move["note"]] = {"payment": payment, "made_at": move["last"], **amounts}
    for dispute in rows("Dispute").filter(status="lost", amount__gt=F("booked")):
        blank = {"payment": dispute.payment, "made_at": dispute.stated_at, "recovered": 0}
        found.setdefault(dispute.reference, blank)["amount"] = dispute.amount - dispute.booked
    for reference, fields in found.items():
        rows("SecondPayout").create(
            order_id=fields["payment"].order_id, reference=reference, **fields
        )


class Migration(migrations.Migration):
    dependencies = [("orders", "0030_second_payouts")]

    operations = [migrations.RunPython(book_payouts, migrations.RunPython.noop)]
