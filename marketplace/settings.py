"""Settings come from the environment; docs/running.md lists the variables."""

import sys
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import environ

from marketplace.home import is_demo, secret_key
from marketplace.languages import offered_languages, store_country, store_language

env = environ.Env()

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE.parent
_IS_CHECKOUT = (ROOT / "manage.py").exists()
_ASSETS = ROOT if _IS_CHECKOUT else _PACKAGE

_DEFAULT_HOME = ROOT / "var" if _IS_CHECKOUT else Path.home() / ".marketplace"
HOME = Path(env.str("MARKETPLACE_HOME", "") or _DEFAULT_HOME).expanduser().resolve()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

# The demo ignores the servers of a real store, so invented data can never reach them.
DEMO = is_demo(HOME)
_DATABASE_URL = "" if DEMO else env.str("DATABASE_URL", "")
REDIS_URL = "" if DEMO else env.str("REDIS_URL", "")

CURRENCY = env.str("MARKETPLACE_CURRENCY", "").strip().upper()
_hour = env.str("MARKETPLACE_NIGHTLY_HOUR", "") or "3"
if not (_hour.isdecimal() and int(_hour) < 24):
    sys.exit(f"MARKETPLACE_NIGHTLY_HOUR={_hour} is not an hour from 0 to 23.")
NIGHTLY_HOUR = int(_hour)
TIME_ZONE = env.str("MARKETPLACE_TIME_ZONE", "") or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (LookupError, ValueError, OSError):
    sys.exit(f"MARKETPLACE_TIME_ZONE={TIME_ZONE} is not a time zone such as Europe/Paris.")
LANGUAGE_CODE = store_language(env.str("MARKETPLACE_LANGUAGE", ""))
LOCALE_PATHS = [_ASSETS / "locale"]
LANGUAGES = offered_languages(LANGUAGE_CODE, LOCALE_PATHS[0])
LANGUAGE_COOKIE_AGE = 365 * 86_400
LANGUAGE_COOKIE_SAMESITE = "Lax"
COUNTRY = store_country(env.str("MARKETPLACE_COUNTRY", ""), LANGUAGE_CODE)
FETCH_URLS = env.bool("MARKETPLACE_FETCH_URLS", True)
MAX_UPLOAD_BYTES = 256 * 2**20

# A hub name, a folder's whole path, or empty for none.
SENTIMENT_MODEL = (
    env.str("MARKETPLACE_SENTIMENT_MODEL", "").strip()
    or "nlptown/bert-base-multilingual-uncased-sentiment"
)
if SENTIMENT_MODEL.lower() == "off":
    SENTIMENT_MODEL = ""
elif SENTIMENT_MODEL.startswith((".", "~", "/")) or Path(SENTIMENT_MODEL).is_dir():
    SENTIMENT_MODEL = str(Path(SENTIMENT_MODEL).expanduser().resolve())

# Cards are offered once both are set. The demo never reaches a real account.
STRIPE_SECRET_KEY = "" if DEMO else env.str("STRIPE_SECRET_KEY", "").strip()
STRIPE_WEBHOOK_SECRET = "" if DEMO else env.str("STRIPE_WEBHOOK_SECRET", "").strip()
if bool(STRIPE_SECRET_KEY) != bool(STRIPE_WEBHOOK_SECRET):
    sys.exit("Card payments need both STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET; one is not set.")
STRIPE_API_BASE = "https://api.stripe.com"

DEBUG = False
SECRET_KEY = env.str("MARKETPLACE_SECRET_KEY", "") or secret_key(HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("MARKETPLACE_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [f"https://{host}" for host in env.list("MARKETPLACE_HOSTS", default=[])]

INSTALLED_APPS = [
    "accounts",  # before Django's auth, whose createsuperuser it extends
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "drf_spectacular",
    "heroicons",
    "rest_framework",
    "core",
    "runs",
    "shops",
    "catalog",
    "activity",
    "orders",
    # Models train in this order. The recommender reads the search model's text neighbours.
    "search",
    "reviews",
    "recommend",
    "pricing",
    "storefront",
    "dashboard",
    "marketplace",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "core.stylesheet.serve_stylesheet",
    "django.middleware.locale.LocaleMiddleware",
    "core.middleware.refuse_oversized_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.kept_texts.send_kept_texts",
    "activity.trail.send_trail",
    "storefront.handing_over.hand_over",
]

ROOT_URLCONF = "marketplace.urls"
WSGI_APPLICATION = "marketplace.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "core.context.store",
                "storefront.front.frame.frame_context",
                "storefront.product.deliver_to.header_context",
            ],
            "builtins": [
                "core.templatetags.formats",
                "core.templatetags.stylesheet",
                "django.templatetags.i18n",
                "heroicons.templatetags.heroicons",
            ],
        },
    }
]

_SQLITE = "django.db.backends.sqlite3"
_database: dict[str, Any] = (
    env.db_url_config(_DATABASE_URL)
    if _DATABASE_URL
    else {"ENGINE": _SQLITE, "NAME": HOME / "store.sqlite3"}
)
if _database["ENGINE"] == _SQLITE:
    _database["ENGINE"] = "core.turns.sqlite"
    # A deferred transaction that later writes fails at once instead of waiting its turn.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-16000",
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# The cache holds the sign-in rate limits, so every web process must share it.
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}
    if REDIS_URL
    else {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": str(HOME / "cache"),
    },
    # The parts of a page that change only with the language, kept by each process.
    "template_fragments": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # no collectstatic step
MEDIA_ROOT = HOME / "files"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.sessions.Backend"]
SESSION_ENGINE = "accounts.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
if DEMO:  # browsers share cookies between ports, so it would sign people out of the real store
    SESSION_COOKIE_NAME = "demo_sessionid"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True  # or a borrowed session could change the e-mail address

EMAIL_TIMEOUT = 20
EMAIL_FILE_PATH = HOME / "mail"
_EMAIL_URL = "" if DEMO else env.str("EMAIL_URL", "").strip()
KEEPS_MAIL_IN_FILES = not _EMAIL_URL
DEFAULT_FROM_EMAIL = env.str("MARKETPLACE_EMAIL_FROM", "").strip() or "store@localhost"
if KEEPS_MAIL_IN_FILES:
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
elif not _EMAIL_URL.startswith(("smtp://", "smtp+tls://", "smtp+ssl://")):
    sys.exit("EMAIL_URL must look like smtp+tls://user:password@host:587.")
elif "@" not in env.str("MARKETPLACE_EMAIL_FROM", ""):
    sys.exit("With EMAIL_URL, set MARKETPLACE_EMAIL_FROM to the address that mail comes from.")
else:
    _smtp = env.email_url_config(_EMAIL_URL)
    _port = {"smtp+tls": 587, "smtp+ssl": 465}.get(_EMAIL_URL.partition(":")[0], 25)
    globals().update(_smtp, EMAIL_PORT=_smtp["EMAIL_PORT"] or _port)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.tokens.PersonalTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PARSER_CLASSES": [
        "core.json_bodies.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "core.api.answer_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Marketplace API",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_NAME_OVERRIDES": {
        "OrderStateEnum": "orders.models.Order.State",
        "PartStatusEnum": "orders.models.Part.Status",
        "ReturnStateEnum": "orders.models.Return.State",
        "UploadStatusEnum": "catalog.uploads.serializers.STATUSES",
        "SendingStateEnum": "orders.models.money.Progress",
    },
}

# With DEBUG off, Django's own default would show errors nowhere.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
