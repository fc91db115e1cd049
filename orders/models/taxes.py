from decimal import Decimal

from django.db import models

from orders.models.orders import Order
from orders.models.payments import Refund
from shop.fields import MoneyField


def rate_name(percent: Decimal | None) -> str:
    return "an unrecorded rate" if percent is None else f"{percent.normalize():f}%"


class OrderTax(models.Model):
    """What an order's goods, or its shipping, came to at one rate."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="taxes")
    percent = models.DecimalField(
        max_digits=6,
        decimal_places=3,
        null=True,
        help_text="Empty on an order from before rates were kept, if its rate is not known.",
    )
    on_shipping = models.BooleanField(default=False)
    exported = models.BooleanField(default=False, help_text="Free of tax because it was exported.")
    gift_cards = models.BooleanField(default=False, help_text="Sold, and taxed when spent.")
    base = MoneyField(help_text="After the discount, without the tax.")
    tax = MoneyField()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "order taxes"

    def __str__(self) -> str:
        if self.gift_cards:
            return "Gift cards, taxed when spent"
        what = "Shipping" if self.on_shipping else "Goods"
        return f"{what}, exported" if self.exported else f"{what} at {rate_name(self.percent)}"


class RefundTax(models.Model):
    """The part of a refund that went back at one of its order's rates."""

    refund = models.ForeignKey(Refund, models.CASCADE, related_name="taxes")
    order_tax = models.ForeignKey(OrderTax, models.CASCADE, related_name="refunds")
    base = MoneyField()
    tax = MoneyField()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "refund taxes"

    def __str__(self) -> str:
        return str(self.order_tax)
