"""Database, cache, files, mail, background work and logs."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from agentia.settings.environment import DATA_DIR, env
from agentia.settings.extensions import asset_folders

_QUEUE_SECONDS = 60  # in a rush, requests queue for the database; a slow answer beats an error

_database: dict[str, Any] = env.db_url_config(env.str("DATABASE_URL", "") or "sqlite://")
if not _database.get("ENGINE", "").endswith((".sqlite3", ".postgresql")):
    raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host/name.")
if "sqlite" in _database["ENGINE"]:
    if _database["NAME"] == ":memory:":
        _database["NAME"] = str(DATA_DIR / "shop.sqlite3")
    _database["CONN_MAX_AGE"] = None
    _database["OPTIONS"] = {
        "timeout": _QUEUE_SECONDS,
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL",
    }
else:
    _database["ENGINE"] = "agentia.operations.postgresql"
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        "pool": {
            "min_size": 1,
            "max_size": env.int("AGENTIA_DATABASE_POOL", 10),
            "timeout": _QUEUE_SECONDS,
            # Left alone, the pool's pauses between tries grow to minutes during an outage.
            "reconnect_timeout": 2,
        },
        **_database.get("OPTIONS", {}),
    }
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "agentia.operations.cache.MachineCache",
        "LOCATION": str(DATA_DIR / "cache.sqlite3"),
    }
}
if _redis := env.str("REDIS_URL", ""):
    CACHES["default"] = {
        "BACKEND": "agentia.operations.cache.ServerCache",
        "LOCATION": _redis,
        "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
    }

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = asset_folders("static")
MEDIA_ROOT = DATA_DIR / "media"
MEDIA_URL = "/media/"
MEDIA_CACHE_CONTROL = "public, max-age=31536000"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "agentia.operations.static_files.Storage"},
}
#: The public address of the bucket, when pictures are kept in one.
PICTURES_URL = ""
if _bucket := env.str("AGENTIA_S3_BUCKET", ""):
    _endpoint = env.str("AGENTIA_S3_ENDPOINT", "").rstrip("/")
    PICTURES_URL = env.str("AGENTIA_S3_PUBLIC_URL", "").rstrip("/") or (
        f"{_endpoint}/{_bucket}" if _endpoint else f"https://{_bucket}.s3.amazonaws.com"
    )
    _protocol, _, _domain = PICTURES_URL.partition("//")
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": _endpoint or None,
            # Unsigned addresses never expire, so pages and browsers may keep them.
            "querystring_auth": False,
            "url_protocol": _protocol,
            "custom_domain": _domain,
            "file_overwrite": False,
            "object_parameters": {"CacheControl": MEDIA_CACHE_CONTROL},
        },
    }

MAIL_FROM = env.str("AGENTIA_MAIL_FROM", "")
MAIL_TO_FILES = "django.core.mail.backends.filebased.EmailBackend"
_mail = env.email_url_config(env.str("EMAIL_URL", "") or "filemail://")
EMAIL_BACKEND = _mail["EMAIL_BACKEND"]
EMAIL_HOST = _mail["EMAIL_HOST"]
EMAIL_USE_TLS = _mail.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _mail.get("EMAIL_USE_SSL", False)
EMAIL_PORT = _mail["EMAIL_PORT"] or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_HOST_USER = _mail["EMAIL_HOST_USER"]
EMAIL_HOST_PASSWORD = _mail["EMAIL_HOST_PASSWORD"]
EMAIL_TIMEOUT = 20
EMAIL_FILE_PATH = DATA_DIR / "mail"

TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "class": "agentia.operations.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "axes": {"level": "ERROR"}},
}
