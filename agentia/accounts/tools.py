"""An agent may open the door, but only the person types a password."""

from collections import Counter

from django.http import HttpRequest
from django.utils.translation import gettext as _

from agentia.accounts import forms, sessions
from agentia.accounts.models import User
from agentia.accounts.views.auth import fragment
from orders.giftcards import wallet
from shop import money
from webmcp import output, page
from webmcp.consent import Summary
from webmcp.errors import Result, failure
from webmcp.forms import Form
from webmcp.registry import signed_in, tool

WAITING = (
    "The person must fill in the dialog on the page themselves. Never ask for their password. "
    "Tell them so, then repeat this call to get the outcome."
)
TO_LINK = (
    "No account is linked. If the person wants theirs, call get_saved_addresses or "
    "get_order_history, and their app asks them to sign in. Never ask for their password."
)
ACCOUNT = {
    "signedIn": bool,
    "name": str,
    "email": output.described(str, "Masked."),
    "sizes": output.mapping(output.ANY),
    "storeCredit": output.described(output.mapping(output.MONEY), "By currency."),
}


def _ask(request: HttpRequest, name: str, form: Form) -> Result:
    if request.user.is_authenticated:
        return {"signedIn": True, "email": request.user.get_username()}
    page.prompt(request, fragment(request, name, dialog=True, form=form))
    return failure("CONFIRMATION_REQUIRED", WAITING)


@tool(form=forms.SignInPrefillForm, needs_page=True)
def login(request: HttpRequest, **initial: str) -> Result:
    """Open the person's sign-in dialog."""
    return _ask(request, "login", forms.SignInForm(initial=initial))


@tool(form=forms.RegisterPrefillForm, needs_page=True)
def register(request: HttpRequest, **initial: str) -> Result:
    """Open the person's new-account dialog."""
    return _ask(request, "register", forms.RegisterForm(initial=initial))


@tool(read_only=True, untrusted=True, scope="profile", output=ACCOUNT)
def get_account_info(request: HttpRequest) -> Result:
    """Who is signed in, their sizes and credit."""
    user = request.user
    if not isinstance(user, User):
        advice = TO_LINK if page.current_remote() else "Call login or register to use an account."
        return {"signedIn": False, "message": advice}
    credit: Counter[str] = Counter()
    for card in wallet.credit_of(user):
        credit[card.currency] += card.balance
    by_currency = {code: money.plain(amount, code) for code, amount in credit.items()}
    return {
        "signedIn": True,
        "name": user.get_short_name(),
        "email": user.email,
        "sizes": user.sizes,
    } | ({"storeCredit": by_currency} if credit else {})


def _leaving(request: HttpRequest) -> Summary:
    return Summary(
        _("Sign out?"),
        facts=[(_("Account"), request.user.get_username())],
        note=_("Your bag and wishlist stay with your account."),
    )


@tool(available=signed_in, consent=_leaving, refreshes="page", needs_page=True)
def logout(request: HttpRequest) -> Result:
    """Sign out, once confirmed."""
    sessions.sign_out(request)
    return {"signedIn": False}
