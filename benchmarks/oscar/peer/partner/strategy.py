"""Each currency has its own stock record, and a cookie chooses between them."""

from oscar.apps.partner import strategy


class InCurrency(strategy.Default):
    def select_stockrecord(self, product):
        currency = self.request.COOKIES.get("currency", "EUR") if self.request else "EUR"
        records = product.stockrecords.all()
        return next((record for record in records if record.price_currency == currency), None)


class Selector:
    def strategy(self, request=None, user=None, **kwargs):
        return InCurrency(request)
