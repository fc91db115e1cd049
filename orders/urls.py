from django.urls import path

from orders.views import (
    addresses,
    checkout,
    confirming,
    documents,
    history,
    leaving,
    paying,
    reviews,
    terms,
    withdrawal,
)

urlpatterns = [
    path("checkout/", checkout.page, name="checkout"),
    path("checkout/summary/", checkout.summary, name="checkout_summary"),
    path("checkout/regions/", addresses.regions, name="address_regions"),
    path("account/orders/", history.history, name="orders"),
    path("account/orders/<slug:number>/", history.detail, name="order"),
    path("account/orders/<slug:number>/terms/", terms.of_order, name="order_terms"),
    path("account/orders/<slug:number>/cancel/", history.cancel, name="order_cancel"),
    path("account/orders/<slug:number>/change/", history.change, name="order_change"),
    path("account/orders/<slug:number>/return/", history.send_back, name="order_return"),
    path("account/orders/<slug:number>/confirm/", confirming.confirm, name="order_confirm"),
    path("account/orders/<slug:number>/send-link/", confirming.send_again, name="order_send_link"),
    path(
        "account/orders/<slug:number>/return-to-bag/",
        confirming.return_to_bag,
        name="order_return_to_bag",
    ),
    path("account/orders/<slug:number>/pay/", paying.pay, name="order_pay"),
    path("account/orders/<slug:number>/paid/", paying.come_back, name="order_paid"),
    path("account/orders/<slug:number>/back/", leaving.back, name="order_back"),
    path("withdraw/", withdrawal.start, name="withdraw"),
    path("withdraw/confirm/", withdrawal.confirm, name="withdraw_confirm"),
    path("withdraw/terms/", terms.withdrawal, name="withdrawal_terms"),
    path("withdraw/done/", withdrawal.done, name="withdrawn"),
    path(
        "account/orders/<slug:number>/documents/<int:document_id>/",
        documents.download,
        name="order_document",
    ),
    path("payments/stripe/", paying.webhook, name="stripe_webhook"),
    path("account/addresses/", addresses.book, name="addresses"),
    path("account/addresses/<int:address_id>/delete/", addresses.delete, name="address_delete"),
    path("products/<str:slug>/review/", reviews.write, name="review_write"),
]
