from django.db import models

from catalog.models import Product, Variant
from orders.models.orders import Order
from orders.models.titles import WithOwnTitle
from shop.fields import MoneyField


def cost_of(variant_id: int) -> models.Subquery:
    """Return a variant's cost as an expression, which the statement that writes a line reads."""
    return models.Subquery(Variant.objects.filter(pk=variant_id).order_by().values("cost"))


class OrderLine(WithOwnTitle):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.SET_NULL, null=True, related_name="order_lines")
    variant = models.ForeignKey(Variant, models.SET_NULL, null=True, related_name="order_lines")
    slug = models.CharField(max_length=255)
    name = models.CharField(max_length=255)
    label = models.CharField(max_length=800, blank=True)
    size = models.CharField(max_length=255, blank=True)
    color = models.CharField(max_length=255, blank=True)
    sku = models.CharField(max_length=255, blank=True)
    gift_card = models.BooleanField(default=False)
    quantity = models.PositiveIntegerField()
    unit_price = MoneyField()
    listed_price = MoneyField(
        null=True, blank=True, help_text="With the shop’s tax, if that was taken off for export."
    )
    unit_cost = MoneyField(
        null=True, blank=True, help_text="When it was sold, in the shop’s currency, if known."
    )
    discount = MoneyField(default=0)
    automatic_discount_id = models.BigIntegerField(
        null=True, editable=False, help_text="Which gave its discount. Empty for a code."
    )
    tax = MoneyField(default=0)
    tax_percent = models.DecimalField(max_digits=6, decimal_places=3, null=True, blank=True)
    tax_free = MoneyField(default=0, help_text="The part that an allowance for each item covered.")
    shipped = models.PositiveIntegerField(default=0, help_text="Units in parcels, less refunds.")
    refunded = models.PositiveIntegerField(default=0, help_text="Units.")
    refunded_amount = MoneyField(default=0)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(refunded__lte=models.F("quantity")), name="refunded_was_bought"
            )
        ]

    def __str__(self) -> str:
        return f"{self.quantity} × {self.name}"

    @property
    def amount(self) -> int:
        return self.unit_price * self.quantity

    @property
    def left(self) -> int:
        """The units that have not been refunded."""
        return self.quantity - self.refunded

    @property
    def handed_over(self) -> int:
        """Of the units that are left, those that have been shipped or collected."""
        return self.left if self.order.status in Order.SENT else self.shipped

    @property
    def to_send(self) -> int:
        """The units that have yet to leave the shop. A gift card goes by e-mail."""
        return 0 if self.gift_card else self.left - self.handed_over

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.name, self.label]))

    @property
    def titles(self) -> dict[str, str]:
        """What a return or a withdrawal copies, since an exchange can rename the line."""
        return {"title": self.title, "own_title": self.own_title}
