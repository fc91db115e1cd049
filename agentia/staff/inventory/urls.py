from django.contrib import admin
from django.urls import path

from agentia.staff.inventory.views import sheets, stock

for_staff = admin.site.admin_view

urlpatterns = [
    path("admin/inventory/", for_staff(stock.screen), name="inventory"),
    path("admin/inventory/find/", for_staff(stock.find), name="inventory_find"),
    path("admin/inventory/<int:pk>/", for_staff(stock.booked), name="inventory_booking"),
    path("admin/inventory/sheets/", for_staff(sheets.upload), name="supplier_sheets"),
    path("admin/inventory/sheets/<int:pk>/", for_staff(sheets.review), name="supplier_sheet"),
]
