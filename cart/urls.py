from django.urls import path

from cart import opening, views
from cart.alerts import views as alerts

urlpatterns = [
    path("cart/", views.bag, name="cart"),
    path("cart/add/", views.add, name="cart_add"),
    path("cart/update/", views.update, name="cart_update"),
    path("cart/restore/", views.restore, name="cart_restore"),
    path("cart/coupon/", views.coupon, name="cart_coupon"),
    path("cart/open/<str:key>/", opening.open_link, name="cart_open"),
    path("back-in-stock/", alerts.ask, name="stock_alert_ask"),
    path("back-in-stock/<uuid:key>/", alerts.page, name="stock_alert"),
    path("wishlist/", views.wishlist, name="wishlist"),
    path("wishlist/add/", views.add_wish, name="wishlist_add"),
    path("wishlist/remove/", views.remove_wish, name="wishlist_remove"),
]
