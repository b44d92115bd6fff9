"""Reads the environment, and says which variable is wrong before anything starts."""

import os
import re
import secrets
import socket
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
import platformdirs
from django.core.exceptions import ImproperlyConfigured

LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]


def url(name: str, *schemes: str) -> str:
    """The variable's value, or the empty string when it is unset."""
    value = os.environ.get(name, "").strip()
    if not value:
        return ""
    # The value stays out of these messages: it may hold a password.
    try:
        parts = urlsplit(value)
        _ = parts.port
    except ValueError:
        raise ImproperlyConfigured(f"{name} is not a URL: check its host and port.") from None
    if parts.scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}.")
    return value


def site_url() -> str:
    value = url("UNO_SITE_URL", "https", "http").rstrip("/").lower()
    if value and (not urlsplit(value).hostname or value.count("/") > 2):
        raise ImproperlyConfigured("UNO_SITE_URL must be a host with no path, like https://uno.example.org.")
    return value


def sender(site: str) -> str:
    value = os.environ.get("UNO_EMAIL_FROM", "").strip()
    if value and not re.fullmatch(r"[^@\s<>]+@[\w.-]+", value):
        raise ImproperlyConfigured("UNO_EMAIL_FROM must be a bare address, like uno@example.org.")
    return value or f"uno@{urlsplit(site).hostname or 'localhost'}"


def secret(name: str, *, shortest: int) -> str:
    value = os.environ.get(name, "").strip()
    if 0 < len(value) < shortest:
        raise ImproperlyConfigured(f"{name} must have at least {shortest} characters.")
    return value


def switch(name: str, *, default: bool) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value not in ("", "on", "off"):
        raise ImproperlyConfigured(f"{name} must be 'on' or 'off', not {value!r}.")
    return value == "on" if value else default


def data_dir() -> Path:
    folder = Path(os.environ.get("UNO_DATA_DIR") or platformdirs.user_data_dir("unosite")).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"UNO_DATA_DIR: cannot create {folder}: {error.strerror}.") from None
    return folder.resolve()


def kept_secret(path: Path) -> str:
    """The secret in that file, made on first use."""
    try:
        if not path.exists():
            # Linked into place whole, so processes that start together all read the same one.
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"UNO_DATA_DIR: cannot keep {path}: {error.strerror}.") from None


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, by which friends on the same network reach it."""
    found = (address.ip for adapter in ifaddr.get_adapters() for address in adapter.ips)
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith("127.")]


def allowed_hosts(site: str) -> list[str]:
    if host := urlsplit(site).hostname:
        return [f"[{host}]" if ":" in host else host, *LOOPBACK]
    name = socket.gethostname()
    return [*LOOPBACK, "0.0.0.0", name, f"{name}.local", *network_addresses()]
