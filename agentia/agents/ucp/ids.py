"""The ids that a platform is given. Each is a secret, derived from the shop's key."""

from django.core.signing import BadSignature, Signer

from agentia.agents.ucp.models import Session

LINK, ORDER = "link", "order"
#: Neither a signature nor what is signed has it, and it is safe in a path.
SEPARATOR = "."


def issue(purpose: str, value: str) -> str:
    return Signer(salt=f"ucp.{purpose}", sep=SEPARATOR).sign(value)


def read(purpose: str, text: str) -> str:
    """Return the value of an id that the shop issued for that purpose, or else nothing."""
    try:
        return Signer(salt=f"ucp.{purpose}", sep=SEPARATOR).unsign(text) if text.isascii() else ""
    except BadSignature:
        return ""


def of_session(session: Session, purpose: str = "") -> str:
    """Return its id as a cart or a checkout, or the token of its `LINK`."""
    return issue(purpose or session.kind, session.pk.hex)


def find_session(purpose: str, text: str) -> Session | None:
    if not (key := read(purpose, text)):
        return None
    # An update asks twice, and the ORM takes longer to build this query than to run it.
    return next(iter(Session.objects.raw("SELECT * FROM ucp_session WHERE id = %s", [key])), None)


def is_issued(text: str) -> bool:
    """Tell whether the shop gave out this id of a cart, a checkout or an order."""
    return any(read(purpose, text) for purpose in (*Session.Kind.values, ORDER))
