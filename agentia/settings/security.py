"""Keys, hosts, cookies, the content security policy and sign-in rules."""

import os
import secrets
import tempfile
from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from agentia.settings.environment import DATA_DIR, env
from agentia.settings.infrastructure import PICTURES_URL


def _generated_key() -> str:
    path = DATA_DIR / "secret_key"
    if not path.exists():
        # Linked into place whole, so that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=DATA_DIR) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.link(draft.name, path)
    return path.read_text().strip()


def _origin(url: str) -> str:
    return "{0.scheme}://{0.netloc}".format(urlsplit(url))


DEBUG = False
SECRET_KEY = env.str("AGENTIA_SECRET_KEY", "") or _generated_key()
#: The shop's public address, for links in mail and canonical URLs.
SITE_URL = env.str("AGENTIA_URL", "").rstrip("/")
#: Stands in for it until it is set. The server replaces this with the address that it listens on.
LOCAL_URL = "http://127.0.0.1:8000"
_site = urlsplit(SITE_URL)
if SITE_URL and (_site.scheme not in ("http", "https") or not _site.hostname or _site.path):
    raise ImproperlyConfigured("AGENTIA_URL must look like https://shop.example.com, with no path.")
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *filter(None, [_site.hostname, *map(str.strip, env.list("AGENTIA_HOSTS", default=[]))]),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
#: Hosts on a private network that the owner's webhooks may call.
PRIVATE_HOSTS = [host.strip().lower() for host in env.list("AGENTIA_PRIVATE_HOSTS", default=[])]

_https = _site.scheme == "https"
#: How many proxies stand in front. The server speaks no TLS, so https means at least one.
PROXIES = env.int("AGENTIA_PROXIES", int(_https))
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _https
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.bool("AGENTIA_HSTS_PRELOAD", False)

CSRF_FAILURE_VIEW = "agentia.storefront.errors.csrf_failure"
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

# A product's page in the admin sends a dozen fields for each of its variants.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
FILE_UPLOAD_HANDLERS = [
    "agentia.operations.uploads.LimitedUploads",
    "django.core.files.uploadhandler.TemporaryFileUploadHandler",
]

_STRIPE = "https://checkout.stripe.com"
CONTENT_SECURITY_POLICY = {
    "default-src": ["'self'"],
    "base-uri": ["'none'"],
    "object-src": ["'none'"],
    "frame-ancestors": ["'none'"],
    "img-src": ["'self'", *([_origin(PICTURES_URL)] if PICTURES_URL else [])],
    # Browsers apply this to the redirect that answers the checkout form, too.
    "form-action": ["'self'", _origin(env.str("AGENTIA_PAYMENT_ORIGIN", "") or _STRIPE)],
}

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "login"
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

SILENCED_SYSTEM_CHECKS = [
    "axes.W002",  # the sign-in form reports a lockout itself, so no middleware does
    "oauth2_provider.W008",  # a plain HTTP redirect is taken for loopback alone
    # HSTS for subdomains binds sites that are not the shop's, so it is the merchant's choice.
    "security.W005",
    "security.W021",
]
