"""Apps, middleware, templates and the shop's own switches."""

from django.core.exceptions import ImproperlyConfigured

from agentia.settings.environment import env
from agentia.settings.extensions import EXTRA_APPS, asset_folders
from shop import gift_codes

#: Turned on by `agentia demo` alone.
DEMO = False
MEMBERS_ONLY = env.bool("AGENTIA_MEMBERS_ONLY", False)

INSTALLED_APPS = [
    "webmcp",
    "shop",
    "catalog",
    "catalog.look",
    "cart",
    "orders",
    "agentia.accounts",
    "agentia.storefront",
    "agentia.storefront.pages",
    "agentia.fittings",
    "agentia.storefront.discovery",
    "agentia.webhooks",
    "agentia.agents.idempotency",
    "agentia.agents.api",
    "agentia.agents.oauth",
    "agentia.agents.stylist",
    "agentia.agents.ucp",
    "agentia.staff.toolkit",
    "agentia.staff.fulfilment",
    "agentia.staff.counter",
    "agentia.staff.inventory",
    "agentia.staff.reports",
    "agentia.staff.clients",
    "agentia.staff.merchandising",
    "agentia.staff.lab",
    "agentia.agents.inspector",
    "agentia.storefront.menus",
    "agentia.storefront.redirects",
    "agentia.staff.dashboard",
    "agentia.operations",
    "agentia.agents.evaluation",
    "agentia.demo",
    "agentia.staff.dashboard.apps.ShopAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_countries",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    "oauth2_provider",
]
if _taken := sorted({*EXTRA_APPS} & {*INSTALLED_APPS}):
    raise ImproperlyConfigured(
        f"AGENTIA_APPS names {_taken[0]!r}, which the shop has already. "
        "Leave it out, or give your app another name."
    )
INSTALLED_APPS += EXTRA_APPS

MIDDLEWARE = [
    "agentia.operations.middleware.client_address",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "agentia.operations.middleware.pictures",
    "agentia.operations.compression.CompressionMiddleware",
    "agentia.operations.middleware.content_security",
    "webmcp.middleware.WebMCPMiddleware",
    "agentia.operations.middleware.health_check",
    "shop.middleware.VisitMiddleware",
    "shop.middleware.LanguageMiddleware",
    "shop.market_choice.MarketMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "agentia.accounts.middleware.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "agentia.storefront.middleware.PageMiddleware",
    "agentia.accounts.resuming.ResumeMiddleware",
    "agentia.accounts.security.guard.PasskeyMiddleware",
    "orders.views.leaving.BackFromPaymentMiddleware",
    "agentia.staff.merchandising.middleware.PreviewMiddleware",
    "agentia.storefront.redirects.middleware.RedirectMiddleware",
]

ROOT_URLCONF = "agentia.urls"
WSGI_APPLICATION = "agentia.wsgi.application"
FORM_RENDERER = "agentia.storefront.rendering.FormRenderer"
_LOADERS = ["agentia.storefront.loaders.Loader", "django.template.loaders.app_directories.Loader"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": asset_folders("templates"),
        "OPTIONS": {
            "loaders": [("django.template.loaders.cached.Loader", _LOADERS)],
            "builtins": [
                "catalog.templatetags.shop",
                "catalog.templatetags.cards",
                "shop.templatetags.formats",
                "django.templatetags.i18n",
                "django.templatetags.static",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "webmcp.csrf.context",
                "agentia.storefront.rendering.page_context",
            ],
        },
    }
]

# Kosovo has no ISO code. Carriers, banks and the EU use this one.
COUNTRIES_OVERRIDE = {"XK": {"name": "Kosovo", "alpha3": "XKX", "numeric": None}}

LANGUAGE_CODE = "en"  # of the source, the admin and commands. The shop's own are in its settings.
LANGUAGES = [
    ("en", "English"),
    ("it", "Italiano"),
    ("de", "Deutsch"),
    ("fr", "Français"),
    ("es", "Español"),
]
LOCALE_PATHS = asset_folders("locale")
FORMAT_MODULE_PATH = "shop.formats"
TIME_ZONE = "UTC"  # pages, tools and the admin use the shop's own zone

WEBMCP = {
    "RATE": env.int("AGENTIA_TOOL_RATE", 600),
    "AUDIT_DAYS": env.int("AGENTIA_AUDIT_DAYS", 90),
    "ORIGIN_TRIAL_TOKEN": env.str("AGENTIA_ORIGIN_TRIAL_TOKEN", ""),
    "PRIVATE_PATTERN": gift_codes.PATTERN,
    "HIDE": "orders.giftcards.hiding.hide_codes",
    "PRIVATE_KEYS": (
        "password",
        "street",
        "zipCode",
        "phone",
        "billingAddress",
        "taxNumber",
        "sdi",
        *("streetAddress", "extendedAddress", "postalCode", "phoneNumber"),  # UCP's names
    ),
    "OUTCOME_TOOL": "get_page_context",
    "EXTRA_PACKAGES": [app.partition(".")[0] for app in EXTRA_APPS],
    "STATE": "cart.gates.bag_state",
    "REVISION": "catalog.shelf.choices_revision",
    "PROOF": "agentia.accounts.security.guard.check",
    "CLOSED": "shop.ways.is_closed_to_browsers",
    "AROUND": "shop.market_choice.around_tool",
}
