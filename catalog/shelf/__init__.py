"""The shelf: what the shop shows, held in each process and checked against the change log."""

from catalog.shelf.background import follow_in_background
from catalog.shelf.caching import (
    audience,
    choices_revision,
    look_up,
    remembered,
    remembered_for,
    remembered_html,
)
from catalog.shelf.current import current, showing
from catalog.shelf.memo import Varied
from catalog.shelf.pieces import Item, Overlay, Picture, Piece
from catalog.shelf.reads import personal
from catalog.shelf.shelf import Shelf, published_ids

__all__ = [
    "Item",
    "Overlay",
    "Picture",
    "Piece",
    "Shelf",
    "Varied",
    "audience",
    "choices_revision",
    "current",
    "follow_in_background",
    "look_up",
    "personal",
    "published_ids",
    "remembered",
    "remembered_for",
    "remembered_html",
    "showing",
]
