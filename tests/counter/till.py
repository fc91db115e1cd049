"""The counter's page, worked as its script works it."""

import re

from catalog.models import Variant
from orders.models import Order

COAT, BARCODE = "MC-L-CA-C", "0036000291452"  # €510.00, six in stock
BELT = "CT-1"  # €72.00, the last one
CLIENT = {"fullName": "Sample Client", "email": "client@example.com"}
BERLIN = {"street": "Musterweg 7", "zipCode": "10115", "city": "Berlin", "country": "DE"}


def left(sku):
    return Variant.objects.get(sku=sku).stock


class Till:
    def __init__(self, client, channel="counter"):
        self.client, self.url = client, f"/admin/counter/?channel={channel}"
        self.fields = {"channel": channel}

    def do(self, **action):
        """Send a tap or a scan, and return the parts that are drawn again."""
        response = self.client.post(self.url, self.fields | action, headers={"X-Redraw": "1"})
        page = response.content.decode()
        self.fields |= dict(re.findall(r'name="(bag|shown)" value="([^"]*)"', page))
        return page

    def fill(self, **fields):
        self.fields |= fields
        return self.do()

    def send(self, **button):
        usual = {"send": ""} if self.fields["channel"] == "phone" else {"paymentMethod": "CASH"}
        return self.client.post(self.url, self.fields | usual | button)

    def sell(self, *codes, **button):
        for code in codes:
            self.do(scan=code)
        response = self.send(**button)
        assert response.status_code == 302, response.context["form"].errors
        return Order.objects.get(pk=response.url.split("/")[-2])

    def refusal(self, **button):
        before = Order.objects.count()
        errors = self.send(**button).context["form"].errors
        assert Order.objects.count() == before
        return " ".join(message for messages in errors.values() for message in messages)
