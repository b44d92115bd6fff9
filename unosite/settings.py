"""With no environment at all, the site runs in one process on SQLite. `docs/settings.md` lists the variables."""

import re
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from wsgiref.headers import Headers

import django
import environ
from csp.constants import NONE, SELF
from django.conf import global_settings

from unosite import environment

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries `templates/` and `static/` inside the package; a clone has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DATA_DIR = environment.data_dir()
DATABASE_URL = environment.url("DATABASE_URL", "postgres", "postgresql")
REDIS_URL = environment.url("REDIS_URL", "redis", "rediss")
EMAIL_URL = environment.url("EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl", "smtps")
SITE_URL = environment.site_url()
# The first six are for one address, which a whole class may share.
_limits = {"signups": 120, "logins": 200, "wrong_passwords": 100, "resets": 60, "wrong_codes": 20, "tvs": 60}
_limits |= {"guesses": 5, "chat": 30, "tables": 30, "invitations": 40, "reports": 10, "groups": 10}
RATE_LIMITS = bool(_given_limits := environment.rate_limits(_limits))
LIMITS = _given_limits or _limits
# Each of these four that is not None wins over the admin's page.
SITE_NAME = " ".join(environment.text("UNO_SITE_NAME").split()) or None
CONTACT = environment.address("UNO_CONTACT") or None
OPEN_SIGNUP = environment.switch("UNO_OPEN_SIGNUP", default=True) if environment.text("UNO_OPEN_SIGNUP") else None
BACKUPS_KEPT = environment.count("UNO_BACKUPS_KEPT")
BACKUP_URL, S3 = environment.backup_url(), environment.s3_options()
NAME_ONLY_ACCOUNTS = environment.switch("UNO_NAME_ONLY", default=True)
TRUST_PROXY = environment.switch("UNO_TRUST_PROXY", default=False)
METRICS_TOKEN = environment.secret("UNO_METRICS_TOKEN", shortest=16)
GIVEN_KEY = environment.secret("UNO_SECRET_KEY", shortest=50)
DEBUG = environment.switch("UNO_DEBUG", default=False)

INSTALLED_APPS = [
    "unosite",
    "games.accounts",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.usersessions",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",  # for allauth's list of logins
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "ninja",  # for its copy of Swagger UI, which it would otherwise load from another host
    "games.groups",
    "games.tournaments",
    "games.screens",
    "games.chat_apps",
    "games.solo",
    "games.site",
    "games",  # last, since it trims allauth's admin pages and hands out everyone's permissions
]
MIDDLEWARE = [
    "games.site.health.answer_for_any_host",
    "django.middleware.security.SecurityMiddleware",
    "games.web.static_files.serve_static_files",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "games.web.idempotency.answer_repeated_forms",
    "games.accounts.middleware.KeepUnknownLogins",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    # Last: they are synchronous, so those before them are too, and they share one hop to a thread.
    "games.web.middleware.AnswerOutages",
    "games.accounts.middleware.renew_login",
    "games.accounts.middleware.own_language_and_time_zone",
    "games.accounts.middleware.guard_limited_logins",
    "games.accounts.middleware.note_visits",
    "games.accounts.middleware.ask_for_a_new_name",
]
ROOT_URLCONF = "unosite.urls"

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "games.accounts.mail.context",
                "games.accounts.site_settings.context",
            ],
            "builtins": ["games.web.templatetags"],  # they need no `{% load %}`
            "libraries": {
                name: f"games.{name}.templatetags"
                for name in ("tables", "groups", "tournaments", "chat_apps", "solo", "site", "lobby")
            },
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STATIC_CACHE_DIR = DATA_DIR / "static-cache"
STORAGES = {**global_settings.STORAGES, "staticfiles": {"BACKEND": "games.web.static_files.HashedFolderStorage"}}
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0  # for an address without a hash


def _add_static_headers(headers: Headers, path: str, url: str) -> None:
    if re.match(rf"{STATIC_URL}[0-9a-f]{{12}}/", url):
        headers["Cache-Control"] = "max-age=31536000, public, immutable"


SERVESTATIC_ADD_HEADERS_FUNCTION = _add_static_headers

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pt-br", "Português (Brasil)")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
FORMAT_MODULE_PATH = "unosite.formats"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "UTC"

# Security

environment.finish_a_restore(DATA_DIR, DATABASE_URL)
SECRET_KEY = GIVEN_KEY or environment.kept_secret(DATA_DIR / "secret-key")
ALLOWED_HOSTS = environment.allowed_hosts(SITE_URL)
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
ALLAUTH_TRUSTED_PROXY_COUNT = 1 if TRUST_PROXY else 0
if SITE_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")  # whoever forges it only exposes themselves
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]  # monitors ask each process directly
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Binding every subdomain to HTTPS, for good, is the domain owner's decision and not ours.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],  # the QR code for two-factor login
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
# For a request's body and for a socket's frame. The longest real one, a chat message, is under 7 KB.
MAX_BODY_BYTES = 64 * 1024
# For the This site form alone. It sends 35,000 characters twice, and each can take 12 bytes once it is escaped.
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["games.accounts.adapter.QueuedHasher", *global_settings.PASSWORD_HASHERS[1:]]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_COOKIE_AGE = 90 * 24 * 3600
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "games.accounts.adapter.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional"  # playing never needs it
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False  # or the reset form would mail anyone
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""  # the adapter puts the site's name there
ACCOUNT_CHANGE_EMAIL = True  # one address, replaced once the new one is verified
ACCOUNT_LOGIN_BY_CODE_ENABLED = True  # the way in for an account that has an email and no password
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = 10 * 60  # the site's mail may be slow, and so may its reader
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_PREVENT_ENUMERATION = "strict"  # which lets several accounts give one address, until one confirms it
ACCOUNT_RATE_LIMITS = RATE_LIMITS and {
    "signup": f"{LIMITS['signups']}/m/ip",
    "login": f"{LIMITS['logins']}/m/ip",
    "login_failed": f"{LIMITS['wrong_passwords']}/m/ip,{LIMITS['guesses']}/5m/key",
    "reset_password": f"{LIMITS['resets']}/m/ip,5/m/key",
    "reset_password_from_key": f"{LIMITS['resets']}/m/ip",
    "request_login_code": f"{LIMITS['resets']}/m/ip,5/10m/key",
    "confirm_email": "5/10m/key",  # allauth's one in three minutes would go to whoever gave the address first
}
ACCOUNT_FORMS = {
    "login": "games.accounts.forms.LoginForm",
    "signup": "games.accounts.forms.SignupForm",
    "change_password": "games.accounts.forms.ChangePasswordForm",
    "set_password": "games.accounts.forms.SetPasswordForm",
    "request_login_code": "games.accounts.forms.AskForCodeForm",
    "reset_password": "games.accounts.forms.AskForResetForm",
    "reset_password_from_key": "games.accounts.forms.ResetPasswordForm",
}
USERSESSIONS_ADAPTER = "games.accounts.adapter.LoginsAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True  # or it would bar changing one's email, and any site with no mail server
MFA_TOTP_TOLERANCE = 1  # a step of 30 s, as RFC 6238 advises, for slow fingers and drifting clocks
MFA_TOTP_ISSUER = "UNO"
# By key, the parts of a player's data download that come from the packages above `profiles`.
DATA_DOWNLOAD_PARTS = {
    "groups": "games.groups.queries.data_of",
    "tournaments": "games.tournaments.queries.data_of",
    "telegram": "games.chat_apps.queries.data_of",
    "puzzles": "games.solo.queries.data_of",
}
# Called for whoever has just joined a group on its link's page. It may return the page to lead them to.
AFTER_JOINING_A_GROUP = "games.tournaments.services.entries.check_in_if_open"
# Called for that key of a group's settings.
SET_A_DISCORD_WEBHOOK = "games.chat_apps.group_chats.set_discord_webhook"
ANONYMOUS_NAME = "Anon"  # on the seats of a closed account
RESERVED_NAMES = [ANONYMOUS_NAME, "You", "Você"]

# Notifications

NOTIFICATION_TRANSPORTS = [
    "games.notifications.email.Email",
    "games.notifications.push.Push",
    "games.chat_apps.telegram.transport.Telegram",
]

_host = urlsplit(SITE_URL).hostname or "localhost"
GIVEN_SENDER = environment.address("UNO_EMAIL_FROM")
SERVER_EMAIL = GIVEN_SENDER or (f"uno@[IPv6:{_host}]" if ":" in _host else f"uno@{_host}")
DEFAULT_FROM_EMAIL = f"UNO <{SERVER_EMAIL}>"
_mailer = "games.accounts.mail.EmailBackend" if EMAIL_URL else "games.accounts.mail.StoredBackend"
MAIL_SERVER_TIMEOUT = 30
_server = {**environment.mail_server(EMAIL_URL), "timeout": MAIL_SERVER_TIMEOUT} if EMAIL_URL else {}
if django.VERSION >= (6, 1):
    MAILERS = {"default": {"BACKEND": _mailer, "OPTIONS": _server}}
else:
    EMAIL_BACKEND, _old_names = _mailer, {"username": "host_user", "password": "host_password"}
    globals().update({f"EMAIL_{_old_names.get(name, name).upper()}": value for name, value in _server.items()})

PUSH_SECRET = f"push {GIVEN_KEY}" if GIVEN_KEY else environment.kept_secret(DATA_DIR / "push-key")
# The hosts of Chrome's, Firefox's, Safari's and Edge's push services. No push goes anywhere else.
PUSH_SERVICES = (
    r"fcm\.googleapis\.com|jmt17\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.push\.apple\.com|[a-z0-9-]+\.notify\.windows\.com"
)

TELEGRAM_TOKEN = environment.text("UNO_TELEGRAM_TOKEN")  # it wins over one that was pasted in the admin
TELEGRAM_API = environment.url("UNO_TELEGRAM_API", "https", "http").rstrip("/") or "https://api.telegram.org"
DISCORD_HOSTS = r"((canary|ptb)\.)?discord(app)?\.com"  # no post goes anywhere else

# Storage

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]]
if DATABASE_URL:
    _postgres = environ.Env.db_url_config(DATABASE_URL)
    DATABASES = {
        "default": {
            **_postgres,
            "ENGINE": "games.infra.postgresql",
            "OPTIONS": {
                # Without a pool every move opens a connection. It must not go on doubling its wait to reconnect.
                "pool": {"min_size": 2, "max_size": 20, "timeout": 0.3, "reconnect_timeout": 0.5},
                "connect_timeout": 3,
                # Or a broken network would leave each thread waiting for a quarter of an hour.
                "tcp_user_timeout": 5000,
                "keepalives_idle": 3,
                "keepalives_interval": 1,
                # With these two, PostgreSQL plans a statement once for each connection.
                "server_side_binding": True,
                "prepare_threshold": 5,
                **_postgres.get("OPTIONS", {}),
            },
        }
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "uno.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # SQLite has no row locks. A transaction that takes the write lock as it begins stands in for one.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL",
            },
            # The in-memory test database fails under threads with "table is locked".
            "TEST": {"NAME": DATA_DIR / "test.sqlite3"},
        }
    }

# Pushes and workers

SWEEP_SECONDS = 2
CELERY_IMPORTS = [
    *(
        f"games.{feature}.tasks"
        for feature in ("tables", "history", "groups", "tournaments", "chat_apps", "solo", "site")
    ),
    "games.notifications.outbox",
]
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    "sweep": {"task": "games.sweep", "schedule": SWEEP_SECONDS},
    "ratings": {"task": "games.enter_ended_games", "schedule": 5},
    "groups": {"task": "games.tend_groups", "schedule": 5},
    "tournaments": {"task": "games.tend_tournaments", "schedule": 2},
    "game-updates": {"task": "games.finish_game_updates", "schedule": 10},
    # Beat keeps no memory, so a site that is restarted every day would never reach a daily task.
    "prune": {"task": "games.prune", "schedule": 3600},
    "prune-groups": {"task": "games.prune_groups", "schedule": 3600},
    "puzzles": {"task": "games.prepare_puzzles", "schedule": 3600},
    "backup": {"task": "games.back_up", "schedule": 60},
    "notifications": {"task": "games.deliver_all", "schedule": 5},
    "telegram": {"task": "games.poll_telegram", "schedule": 2},
    "chats": {"task": "games.post_to_all_chats", "schedule": 5},
}
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # in memory: the schedule has nothing worth a file
BEAT_EXPIRES_SECONDS = 10  # or workers that were down would first have to clear the backlog
for entry in CELERY_BEAT_SCHEDULE.values():
    entry["options"] = {"expires": BEAT_EXPIRES_SECONDS}
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"  # a quarter of prefork's memory, and the tasks mostly wait for the database
CELERY_WORKER_CONCURRENCY = 16  # a repeated job takes one thread at most, and thirteen of them can be slow
CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # with a limit, waiting countdowns hold back tasks that are due
CELERY_WORKER_TIMER_PRECISION = 0.05  # or a short countdown starts up to 0.6 s late
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# It applies to no task of ours, but without it Celery warns at length whenever Redis goes.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True

CHANNEL_LAYERS: dict[str, dict[str, Any]]
CACHES: dict[str, dict[str, Any]]
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float]
# Without these, a call to a frozen Redis blocks for over 30 s.
REDIS_TIMEOUTS: dict[str, Any] = {"socket_timeout": 2, "socket_connect_timeout": 2}
if REDIS_URL:
    # Pub/sub ignores the database number, so without it two sites on one Redis would hear each other.
    _prefix = f"uno{urlsplit(REDIS_URL).path.strip('/') or 0}:"
    _layer = {"url": REDIS_URL, "prefix": _prefix, "timeouts": REDIS_TIMEOUTS}
    CHANNEL_LAYERS = {"default": {"BACKEND": "games.infra.layers.RedisLayer", "CONFIG": _layer}}
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": REDIS_TIMEOUTS,
        }
    }
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT = "games.infra.redis_broker:RedisBroker"
    CELERY_BROKER_TRANSPORT_OPTIONS = REDIS_TIMEOUTS
    if REDIS_URL.startswith("rediss:"):  # left to itself, Celery takes any certificate
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
else:
    CHANNEL_LAYERS = {"default": {"BACKEND": "games.infra.layers.InProcessLayer"}}
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            "OPTIONS": {"MAX_ENTRIES": 100_000},
        }
    }
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT = "games.infra.celery:InProcessBroker"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.05}  # or a task starts up to a second late

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "unosite.logs.Redacting", "fmt": "{asctime} {levelname} {name}: {message}", "style": "{"}
    },
    "filters": {
        "site_url": {"()": "unosite.logs.NameTheSiteUrl"},
        "no_503": {"()": "unosite.logs.LeaveOut503s"},
        "redis": {"()": "unosite.logs.SayOnceThatRedisIsAway"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["redis"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.security.DisallowedHost": {"filters": ["site_url"]},
        "psycopg.pool": {"level": "ERROR"},  # it warns of each connection, twice a second; the site says it once
        "django.request": {"level": "ERROR", "filters": ["no_503"]},  # a refused move is no news
    },
}
