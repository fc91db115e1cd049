"""The rule's sums, over seeded random bags and discounts."""

from decimal import Decimal
from random import Random

from cart.discounts import combining
from cart.discounts.combining import Claim
from cart.models import Coupon
from shop import markets


def random_claim(random, pk, amounts):
    lines = sorted(random.sample(range(len(amounts)), random.randint(1, len(amounts))))
    coupon = Coupon(
        pk=pk,
        code="" if pk > 1 else "CODE",
        kind=random.choice(Coupon.Kind.values),
        percent=Decimal(random.randint(1, 10_000)) / 100,
        amount=random.randint(1, 90_000),
        cap=random.choice([None, random.randint(1, 30_000)]),
        minimum=random.choice([0, random.randint(0, sum(amounts[n] for n in lines))]),
    )
    return Claim(coupon, lines)


def test_discounts_never_add_up_on_a_piece_and_the_desk_knows_the_worst(db):
    random = Random(17)
    with markets.using(markets.home()):
        for _ in range(600):
            amounts = [random.randint(1, 80_000) for _ in range(random.randint(1, 5))]
            claims = [random_claim(random, pk, amounts) for pk in range(1, random.randint(2, 5))]
            shares = combining.share_out(claims, amounts)
            assert shares == combining.share_out(reversed(claims), amounts)
            for n, (coupon, taken) in enumerate(shares):
                covering = [c for c, lines in claims if n in lines and c.kind != "shipping"]
                assert coupon in (covering or [None]) and 0 <= taken <= amounts[n]
                # Rounding and spreading can move a line by a minor unit each.
                assert amounts[n] - taken >= combining.worst_case(covering, amounts[n])[0] - 2
            for coupon, lines in claims:
                alone = combining.share_out([Claim(coupon, lines)], amounts)
                assert sum(s.amount for s in alone) == due(coupon, sum(amounts[n] for n in lines))
                assert all(a.amount <= s.amount + 2 for a, s in zip(alone, shares, strict=True))
                own = sum(share.amount for share in shares if share.coupon == coupon)
                assert own <= sum(share.amount for share in alone)


def due(coupon, covered):
    percent = (covered * int(coupon.percent * 100) + 5000) // 10_000
    off = {"percent": percent, "amount": coupon.amount, "shipping": 0}[coupon.kind]
    return min(off, covered, coupon.cap or covered)
