"""Adds the listing's filters to the index. Oscar is not asked to count their values."""

from haystack import indexes
from oscar.apps.search import search_indexes as stock


class ProductIndex(stock.ProductIndex):
    gender = indexes.MultiValueField(null=True)
    color = indexes.MultiValueField(null=True)
    size = indexes.MultiValueField(null=True)
    brand = indexes.MultiValueField(null=True)

    #: Each product's values of each filter, by slug. The seed fills it.
    values = {}

    def prepare(self, obj):
        return super().prepare(obj) | self.values[obj.slug]
