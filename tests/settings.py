import os
import tempfile

os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in the test's thread
_data = tempfile.TemporaryDirectory(prefix="agentia-tests-")
os.environ["AGENTIA_DATA_DIR"] = _data.name
os.environ["AGENTIA_SEARCH_MODEL"] = ""  # nothing is downloaded, by subprocesses either

from agentia.settings import *  # noqa: E402, F403
from agentia.settings import DATABASES, STATIC_ROOT, STORAGES, WEBMCP  # noqa: E402

DEMO = True
WEBMCP["RATE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT.mkdir()
WHITENOISE_MAX_AGE = 3600  # browsers keep static files, as they do in a real shop
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # On disk, so that threads race for real.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data.name}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    DATABASES["default"]["CONN_MAX_AGE"] = 0
