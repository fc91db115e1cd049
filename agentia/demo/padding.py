"""Pads the demo's catalogue with generated pieces, to try the shop at size."""

import random

from django.utils.text import slugify
from tqdm import tqdm

from agentia.demo.loading import Spec, add_pieces
from agentia.demo.sources import data
from catalog import changes
from catalog.models import Product

BATCH = 1_000
SYLLABLES = "al be ca do el fi ga ho is ju ka lo mi no or pe qui ra sa te ul va wen ys".split()


def pad(count: int) -> None:
    """Add pieces until there are `count`. Each varies one of the demo's own."""
    models, have = data("pieces")["piece"], Product.objects.count()
    if have >= count:
        return
    with changes.changing(), tqdm(total=count - have, unit=" pieces", disable=None) as progress:
        for start in range(have, count, BATCH):
            numbers = range(start, min(start + BATCH, count))
            add_pieces([_vary(models[n % len(models)], n) for n in numbers])
            progress.update(len(numbers))


def _vary(model: Spec, number: int) -> Spec:
    dice = random.Random(number)
    name = f"{''.join(dice.choices(SYLLABLES, k=3)).title()} {model['name']}"
    price = dice.randint(48, 225)
    spec = {key: value for key, value in model.items() if key not in ("featured", "compare_at")}
    return spec | {
        "slug": f"{slugify(name)}-{number}",
        "name": name,
        "price": price,
        "cost": price * dice.randint(30, 50) // 100,
        "stock": {size: dice.choice((0, *range(2, 13))) for size in model["stock"]},
        **({"compare_at": price + dice.randint(10, 80)} if dice.random() < 0.1 else {}),
    }
