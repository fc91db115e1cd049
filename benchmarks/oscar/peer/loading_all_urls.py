from oscar.apps.search.views.base import BaseSearchView

from peer.urls import urlpatterns

__all__ = ["urlpatterns"]

_stock = BaseSearchView.get_queryset


def _loading_all(view):
    view.queryset = _stock(view).load_all()
    return view.queryset


BaseSearchView.get_queryset = _loading_all
