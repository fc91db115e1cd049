"""The addresses that a page's buttons and text lead to."""

import re
from urllib.parse import urlsplit

from shop import languages, mail

ALLOWED = re.compile(r"/(?![/\\])\S*|https?://[^\s/\\]+\S*|mailto:\S+@\S+|tel:\+?[\d().-]+", re.I)
SITE = re.compile(r"[\w-]+(\.[\w-]+)*\.[a-z]{2,}([/?#]\S*)?", re.I)
EMAIL = re.compile(r"[^\s@/:]+@[\w.-]+\.[a-z]{2,}", re.I)
OWN_PATH = re.compile(r"(pages|products|collections|designers|policies)/\S*")
HELP = "a path such as /pages/about/, a web address, mailto: or tel:"


def completed(typed: str) -> str:
    """Return the address that a person means by what she typed, or "" if it is none."""
    address, home = typed.strip(), mail.absolute("/")
    if address.startswith(home):  # copied from the browser, which would fix its language
        address = "/" + address.removeprefix(home)
    if EMAIL.fullmatch(address):
        return f"mailto:{address}"
    if SITE.fullmatch(address):
        return f"https://{address}"
    if OWN_PATH.fullmatch(address):
        return f"/{address}"
    address = address.replace(" ", "" if address.startswith("tel:") else "%20")
    try:
        urlsplit(address)
    except ValueError:
        return ""
    return address if ALLOWED.fullmatch(address) else ""


def is_page(address: str) -> bool:
    """Tell whether it is a page of the shop, and not a file or another site."""
    return address.startswith("/") and "." not in urlsplit(address).path.rpartition("/")[2]


def localized(address: str) -> str:
    """Return a page of the shop in the reader's language, and any other address as it is."""
    if not is_page(address):
        return address
    return languages.local_path("/" + languages.split(address)[1].lstrip("/\\"))
