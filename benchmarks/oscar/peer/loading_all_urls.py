from oscar.apps.search.views.base import BaseSearchView

from peer.urls import urlpatterns

__all__ = ["urlpatterns"]

BaseSearchView.load_all = True
_stock = BaseSearchView.get_queryset
BaseSearchView.get_queryset = lambda self: _stock(self).load_all()
