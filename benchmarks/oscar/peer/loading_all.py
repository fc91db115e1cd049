"""Oscar with haystack's `load_all()`, which fetches a page's products in one query."""

from peer.settings import *

ROOT_URLCONF = "peer.loading_all_urls"
