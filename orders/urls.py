from django.urls import path

from orders.views import addresses, checkout, history, reviews

urlpatterns = [
    path("checkout/", checkout.page, name="checkout"),
    path("checkout/summary/", checkout.summary, name="checkout_summary"),
    path("account/orders/", history.history, name="orders"),
    path("account/orders/<slug:number>/", history.detail, name="order"),
    path("account/orders/<slug:number>/cancel/", history.cancel, name="order_cancel"),
    path("account/addresses/", addresses.book, name="addresses"),
    path("account/addresses/<int:address_id>/delete/", addresses.delete, name="address_delete"),
    path("products/<str:slug>/review/", reviews.write, name="review_write"),
]
