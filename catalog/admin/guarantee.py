from django.contrib import admin

from catalog.models import GuaranteeNotice
from shop.admin.base import ShopAdmin


@admin.register(GuaranteeNotice)
class GuaranteeNoticeAdmin(ShopAdmin):
    def view_on_site(self, notice: GuaranteeNotice) -> str:
        return notice.get_absolute_url()
