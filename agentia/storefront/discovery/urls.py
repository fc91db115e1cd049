from django.urls import path

from agentia.storefront.discovery import views
from agentia.storefront.discovery.feeds.views import google_feed, openai_feed
from shop import ways

urlpatterns = [
    path("llms.txt", views.llms, name="llms"),
    path("feeds/google.xml", ways.needs("feeds")(google_feed), name="google_feed"),
    path("feeds/openai.jsonl.gz", ways.needs("feeds")(openai_feed), name="openai_feed"),
    path("robots.txt", views.robots),
    path("sitemap.xml", views.whole_sitemap, name="sitemap"),
    path("sitemap-<int:number>.xml", views.sitemap_part, name="sitemap_part"),
]
