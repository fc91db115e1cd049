from orders.models.billing import BillingAddress
from orders.models.disputes import Dispute
from orders.models.documents import Document, DocumentFile, DocumentSeries
from orders.models.events import OrderEvent
from orders.models.giftcards import GiftCard, GiftCardMove
from orders.models.lines import OrderLine
from orders.models.orders import ADDRESS_FIELDS, Address, Method, Order, new_number
from orders.models.payments import (
    GatewayRefusal,
    Payment,
    PaymentMethod,
    Refund,
    RefundLine,
    SecondPayout,
)
from orders.models.returns import ReturnRequest
from orders.models.shipments import Shipment, ShipmentLine
from orders.models.taxes import OrderTax, RefundTax
from orders.models.terms import Terms
from orders.models.withdrawals import Withdrawal, WithdrawnLine

__all__ = [
    "ADDRESS_FIELDS",
    "Address",
    "BillingAddress",
    "Dispute",
    "Document",
    "DocumentFile",
    "DocumentSeries",
    "GatewayRefusal",
    "GiftCard",
    "GiftCardMove",
    "Method",
    "Order",
    "OrderEvent",
    "OrderLine",
    "OrderTax",
    "Payment",
    "PaymentMethod",
    "Refund",
    "RefundLine",
    "RefundTax",
    "ReturnRequest",
    "SecondPayout",
    "Shipment",
    "ShipmentLine",
    "Terms",
    "Withdrawal",
    "WithdrawnLine",
    "new_number",
]
