from oscar.apps.search import apps


class Search(apps.SearchConfig):
    name = "peer.search"
