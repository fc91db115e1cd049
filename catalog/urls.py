from django.urls import path

from catalog.views import comparison, facet_page, guarantee, listing, product, showcases, size_guide

urlpatterns = [
    path("products/", listing.listing, name="products"),
    path("products/compare/", comparison.comparison, name="compare"),
    path("products/<str:slug>/", product.product, name="product"),
    path("collections/<str:slug>/", showcases.collection, name="collection"),
    path("designers/", showcases.designers, name="designers"),
    path("designers/<str:slug>/", showcases.designer, name="designer"),
    path("compare/", comparison.comparison, name="compare"),
    path("search/", listing.suggestions, name="suggestions"),
    path("filters/<str:name>/", facet_page.facet_page, name="facet"),
    path("guarantee/", guarantee.page, name="guarantee"),
    path("guarantee/<str:name>", guarantee.notice_file, name="guarantee_notice"),
    path("size-guide/", size_guide.size_guide, name="size_guide"),
]
