"""WebAuthn's two ceremonies. Both need user verification: a fingerprint, a face or a PIN.

The library is imported on first use, since most processes never meet a passkey.
"""

from typing import Any

from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from agentia.accounts.models import Passkey, User
from agentia.accounts.security import challenges
from agentia.accounts.security.party import Party
from shop.current import get_shop
from webmcp.errors import Refusal

#: What `static/accounts/passkeys.js` needs to run a ceremony, or to say why it cannot.
Offer = dict[str, Any]

TIMEOUT_MS = 180_000
# The library lets these through from its parsers, beside its own exceptions.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


def _descriptors(user: User) -> list[Any]:
    from webauthn.helpers import base64url_to_bytes, structs

    return [
        structs.PublicKeyCredentialDescriptor(
            id=base64url_to_bytes(passkey.credential_id),
            transports=[structs.AuthenticatorTransport(name) for name in passkey.transports],
        )
        for passkey in user.passkeys.all()
    ]


def _offer(party: Party, kind: str, options: Any, failed: str) -> Offer:
    from webauthn.helpers import options_to_json_dict

    if party.problem:
        return {"failed": party.problem}
    waiting = _("Waiting for your passkey…")
    return {kind: options_to_json_dict(options), "waiting": waiting, "failed": failed}


def _creating(user: User) -> str:
    return f"create {user.pk}"


def offer_to_create(party: Party, user: User) -> Offer:
    from webauthn import generate_registration_options
    from webauthn.helpers import structs

    options = generate_registration_options(
        rp_id=party.id,
        rp_name=get_shop().name,
        user_id=salted_hmac(__name__, str(user.pk), algorithm="sha256").digest(),
        user_name=user.email,
        user_display_name=user.name,
        challenge=challenges.issue(_creating(user)),
        timeout=TIMEOUT_MS,
        exclude_credentials=_descriptors(user),
        authenticator_selection=structs.AuthenticatorSelectionCriteria(
            resident_key=structs.ResidentKeyRequirement.REQUIRED,
            user_verification=structs.UserVerificationRequirement.REQUIRED,
        ),
    )
    return _offer(party, "create", options, _not_created().messages[0])


def _not_created() -> Refusal:
    message = _("No passkey was added. Try again, or use another device if this one has one.")
    return Refusal("INVALID_INPUT", message)


def created(party: Party, user: User, answer: str) -> Passkey:
    """Return the unsaved passkey in a browser's answer to `offer_to_create`, or refuse."""
    from webauthn import helpers, verify_registration_response

    try:
        credential = helpers.parse_registration_credential_json(answer)
        challenge = helpers.parse_client_data_json(credential.response.client_data_json).challenge
        made = verify_registration_response(
            credential=credential,
            expected_challenge=challenge,  # `spend` checks it
            expected_rp_id=party.id,
            expected_origin=party.origin,
            require_user_verification=True,
        )
    except (helpers.exceptions.WebAuthnException, *MALFORMED):
        raise _not_created() from None
    credential_id = helpers.bytes_to_base64url(made.credential_id)
    if len(credential_id) > Passkey.MAX_ID or not challenges.spend(challenge, _creating(user)):
        raise _not_created()
    return Passkey(
        user=user,
        credential_id=credential_id,
        public_key=helpers.bytes_to_base64url(made.credential_public_key),
        sign_count=made.sign_count,
        transports=sorted({each.value for each in credential.response.transports or ()}),
    )


def offer_to_sign(party: Party, purpose: str, user: User | None = None) -> Offer:
    """Ask for one of an account's passkeys, or for any that the browser has for the shop."""
    from webauthn import generate_authentication_options
    from webauthn.helpers import structs

    options = generate_authentication_options(
        rp_id=party.id,
        challenge=challenges.issue(purpose),
        timeout=TIMEOUT_MS,
        allow_credentials=_descriptors(user) if user else None,
        user_verification=structs.UserVerificationRequirement.REQUIRED,
    )
    return _offer(party, "get", options, _("No passkey was given, so nothing was done."))


def signer(party: Party, purpose: str, answer: str, user: User | None = None) -> User | None:
    """Return the account whose passkey gave this answer to `offer_to_sign`, if it is sound."""
    from webauthn import helpers, verify_authentication_response

    known = (user.passkeys if user else Passkey.objects).filter(user__is_active=True)
    try:
        credential = helpers.parse_authentication_credential_json(answer)
        challenge = helpers.parse_client_data_json(credential.response.client_data_json).challenge
        passkey = known.get(credential_id=helpers.bytes_to_base64url(credential.raw_id))
        signed = verify_authentication_response(
            credential=credential,
            expected_challenge=challenge,  # `spend` checks it
            expected_rp_id=party.id,
            expected_origin=party.origin,
            credential_public_key=helpers.base64url_to_bytes(passkey.public_key),
            credential_current_sign_count=passkey.sign_count,
            require_user_verification=True,
        )
    except (helpers.exceptions.WebAuthnException, Passkey.DoesNotExist, *MALFORMED):
        return None
    if not challenges.spend(challenge, purpose):
        return None
    used = {"sign_count": signed.new_sign_count, "last_used_at": timezone.now()}
    Passkey.objects.filter(pk=passkey.pk).update(**used)
    return passkey.user
