"""Reading, showing and saving a menu."""

import hashlib
from collections.abc import Sequence

from agentia.storefront.menus import automatic, targets
from agentia.storefront.menus.models import Entry, Menu, MenuItem
from agentia.storefront.menus.targets import Link
from catalog.translations import translated
from shop import changelog
from shop.admin.stale import lock_rows
from shop.current import get_shop, setting
from shop.models import Shop
from webmcp.errors import Refusal

CHANGED = (
    "Someone changed this menu after you opened the page. Save again to replace theirs with yours."
)


def stored(menu: str) -> list[Entry]:
    return [Entry(*row) for row in MenuItem.objects.filter(menu=menu).values_list(*Entry._fields)]


@setting
def _stored() -> dict[str, list[Entry]]:
    return {menu: stored(menu) for menu in Menu.values}


def entries(menu: str) -> list[Entry]:
    return _stored()[menu] or list(automatic.main() if menu == Menu.MAIN else automatic.footer())


def links(menu: str) -> list[Link]:
    """Return a menu as shoppers see it now. Items under a target that has gone go with it."""
    found: list[Link] = []
    head: Link | None = None
    gender = ""
    for entry in entries(menu):
        if not entry.nested:
            kind, _, key = entry.target.partition(":")
            gender = key if kind == "gender" else ""
            if head := _link(entry):
                found.append(head)
        elif head and (link := _link(entry, gender)):
            head.children.append(link)
    return [link for link in found if link.url or link.children]


def _link(entry: Entry, gender: str = "") -> Link | None:
    if entry.target == targets.ADDRESS:
        link = targets.link_to_address(entry.address)
    else:
        link = targets.link_to(entry.target, gender=gender)
    if link and entry.label:
        link.label = translated(entry.label)
    return link


def version(items: Sequence[Entry]) -> str:
    return hashlib.sha256(repr(list(items)).encode()).hexdigest()[:16]


def save(menu: str, items: Sequence[Entry], *, opened: str) -> None:
    """Replace a menu, if it is still at the version that was opened. No items make it automatic."""
    with changelog.changing():
        lock_rows(Shop, [get_shop().pk])
        if (before := stored(menu)) == list(items):
            return
        if version(before) != opened:
            raise Refusal("INVALID_INPUT", CHANGED)
        MenuItem.objects.filter(menu=menu).delete()
        MenuItem.objects.bulk_create(
            MenuItem(menu=menu, position=n, **item._asdict()) for n, item in enumerate(items)
        )
        changelog.log_settings()
