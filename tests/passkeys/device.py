"""A passkey in software, and a browser that uses it as the shop's script does."""

import json
from hashlib import sha256
from itertools import count

import cbor2
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from django.test import Client
from webauthn.helpers import bytes_to_base64url as encode

from agentia.accounts.models import User
from tests.helpers import Agent
from tests.untidy import PASSWORD

PRESENT, VERIFIED, HAS_KEY = 0x01, 0x04, 0x40
ASK = {"X-Passkey": "ask"}
_serials = count(1)


class Device:
    def __init__(self):
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.id = f"device {next(_serials)}".encode()

    def _parts(self, kind, options, flags, origin, party):
        client = {"type": kind, "challenge": options["challenge"], "origin": origin}
        # The counter stays at zero, as in passkeys that sync, so it cannot stop a replay.
        return json.dumps(client).encode(), sha256(party.encode()).digest() + bytes(
            [flags, 0, 0, 0, 0]
        )

    def _answer(self, **response):
        encoded = {name: encode(value) for name, value in response.items()}
        ids = {"id": encode(self.id), "rawId": encode(self.id)}
        return json.dumps({**ids, "type": "public-key", "response": encoded})

    def create(self, offer, *, flags=PRESENT | VERIFIED, origin="http://localhost"):
        options = offer["create"]
        party = options["rp"]["id"]
        client, data = self._parts("webauthn.create", options, flags | HAS_KEY, origin, party)
        point = self.key.public_key().public_numbers()
        public = {1: 2, 3: -7, -1: 1, -2: point.x.to_bytes(32), -3: point.y.to_bytes(32)}
        data += bytes(16) + len(self.id).to_bytes(2) + self.id + cbor2.dumps(public)
        attestation = cbor2.dumps({"fmt": "none", "attStmt": {}, "authData": data})
        return self._answer(clientDataJSON=client, attestationObject=attestation)

    def sign(self, offer, *, flags=PRESENT | VERIFIED, origin="http://localhost"):
        options = offer["get"]
        client, data = self._parts("webauthn.get", options, flags, origin, options["rpId"])
        signature = self.key.sign(data + sha256(client).digest(), ec.ECDSA(hashes.SHA256()))
        return self._answer(clientDataJSON=client, authenticatorData=data, signature=signature)


class Person(Agent):
    """One browser at localhost, with one passkey at hand."""

    def __init__(self, device=None):
        self.client, self.device = Client(HTTP_HOST="localhost"), device or Device()
        self.get, self.post = self.client.get, self.client.post

    def by_password(self, email, **fields):
        self.user = User.objects.get(email=email)
        data = {"email": email, "password": PASSWORD, **fields}
        self.landed = self.post("/account/login/", data, follow=True)
        return self

    def offer(self, path, data=None):
        return self.post(path, data, headers=ASK).json()["passkey"]

    def signed(self, path, data=None, **options):
        answer = self.device.sign(self.offer(path, data))
        return self.post(path, {**(data or {}), "passkey": answer}, **options)

    def go_on(self, asking):
        """Press the button of the page that asks for the passkey."""
        assert is_asking(asking)
        answer = self.device.sign(json.loads(asking.context["offer"]))
        fields = {}
        for name, value in asking.context["carried"]:
            fields.setdefault(name, []).append(value)
        return self.post(asking.wsgi_request.get_full_path(), fields | {"passkey": answer})

    def add_passkey(self, device=None, **fields):
        created = (device or self.device).create(self.offer("/account/passkeys/add/"))
        return self.post("/account/passkeys/add/", {"created": created, **fields})

    def require_passkey(self):
        self.add_passkey()
        self.signed("/account/passkeys/require/", {"required": "yes"})
        assert self.account.passkey_required
        return self

    @property
    def account(self):
        return User.objects.get(pk=self.user.pk)

    @property
    def is_in(self):
        return self.get("/account/").status_code == 200


def is_asking(response):
    names = [template.name for template in response.templates]
    return response.status_code == 403 and "accounts/security/confirm.html" in names
