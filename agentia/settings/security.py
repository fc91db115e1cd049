"""Keys, hosts, cookies, the content security policy and sign-in rules."""

import os
import secrets
import tempfile
from contextlib import suppress
from datetime import timedelta

from agentia.settings.environment import DATA_DIR, env


def _generated_key() -> str:
    path = DATA_DIR / "secret_key"
    if not path.exists():
        # Linked into place whole, so that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=DATA_DIR) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.link(draft.name, path)
    return path.read_text().strip()


DEBUG = False
SECRET_KEY = env.str("AGENTIA_SECRET_KEY", "") or _generated_key()
#: The shop's public address, for links in mail and canonical URLs.
SITE_URL = env.str("AGENTIA_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

CSRF_FAILURE_VIEW = "agentia.storefront.errors.csrf_failure"
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "frame-ancestors": ["'none'"],
        "form-action": ["'self'"],
    }
}

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "/account/login/"
SIGN_IN_LIFETIME = timedelta(days=7)
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
PASSWORD_RESET_TIMEOUT = 2 * 60 * 60

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_FORM_FIELD = "username"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_SENSITIVE_PARAMETERS = ["username", "email", "ip_address"]
# The sign-in form reports a lockout itself, in the page or the dialog, so no middleware does.
SILENCED_SYSTEM_CHECKS = ["axes.W002"]
