from django.db import models

from orders.models.orders import Addressed, Order


class BillingAddress(Addressed):
    """Whom an order's invoice is made out to. Without one, that is whoever receives the order."""

    phone = None  # type: ignore[assignment]
    order = models.OneToOneField(Order, models.CASCADE, related_name="billing")
    company = models.CharField(max_length=160, blank=True)
    tax_number = models.CharField("VAT or tax number", max_length=30, blank=True)
    fiscal_code = models.CharField("codice fiscale", max_length=16, blank=True)
    sdi_code = models.CharField("SDI code", max_length=7, blank=True)
    pec = models.EmailField("PEC", blank=True)

    class Meta:
        verbose_name_plural = "billing addresses"
        default_permissions = ()  # it is read on its order's page

    def __str__(self) -> str:
        return self.company or self.full_name

    @property
    def lines(self) -> list[str]:
        """The company, the address and the numbers, as pages and the dialog show them."""
        numbers = [self.tax_number, self.fiscal_code, self.sdi_code, self.pec]
        return [line for line in (self.company, *self.address_lines, *numbers) if line]
