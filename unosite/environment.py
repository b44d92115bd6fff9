"""Reads the environment, and says which variable is wrong before anything starts."""

import os
import re
import secrets
import socket
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import environ
import ifaddr
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from games.site.backups import BackupError, keys

LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]


def text(name: str) -> str:
    """Without the quotes that `docker run --env-file` and Windows leave on a value."""
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", os.environ.get(name, "").strip())


def url(name: str, *schemes: str) -> str:
    """The variable's value, or the empty string when it is unset."""
    value = text(name)
    return value and _checked(name, _with_quoted_login(value), schemes)


def _with_quoted_login(address: str) -> str:
    """People paste a password as it is. What is percent-encoded already stays so."""
    found = re.fullmatch(r"([\w+]+://)([^:/]*):(.*)(@[^@]*)", address)
    if not found or re.search(r"^\d*/[^@]*\?\w+=|@.*\?\w+=", found[3]):  # that @ is in a parameter
        return address
    user, password = (quote(re.sub("%(?![0-9a-fA-F]{2})", "%25", part), safe="%") for part in (found[2], found[3]))
    return f"{found[1]}{user}:{password}{found[4]}"


def _checked(name: str, value: str, schemes: tuple[str, ...]) -> str:
    # The value stays out of these messages: it may hold a password.
    try:
        parts = urlsplit(value)
        _ = parts.port
    except ValueError:
        raise ImproperlyConfigured(f"{name} is not a URL: check its host and port.") from None
    if parts.scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}.")
    return parts.scheme + value[len(parts.scheme) :]


def site_url() -> str:
    value = text("UNO_SITE_URL")
    return value and origin_of(value, "UNO_SITE_URL")


def origin_of(value: str, called: str) -> str:
    """Spelled as a browser spells it, since forms and sockets compare the two."""
    if "://" not in value:
        name, port = re.findall(r"^(.*?)(:\d+)?/*$", value.lower(), re.DOTALL)[0]
        is_plain = port != ":443" and (port == ":80" or _is_private(name))
        value = f"{'http' if is_plain else 'https'}://{value}"
    parts = urlsplit(_checked(called, value, ("https", "http")))
    try:
        host = (parts.hostname or "").rstrip(".").encode("idna").decode()
    except UnicodeError:
        host = ""
    if not re.fullmatch(r"[\w.:-]+", host) or parts.path.strip("/") or parts.query or parts.username:
        raise ImproperlyConfigured(f"{called} must be a host with no path, like https://uno.example.org.")
    port = "" if parts.port in (None, {"https": 443, "http": 80}[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"


def _is_private(host: str) -> bool:
    """An address, or a name on one's own network, which no public certificate covers."""
    return bool(re.fullmatch(r"[^.]*|[\d.]+|.*\.(local|lan|internal|home\.arpa)", host))


def mail_server(address: str) -> dict[str, Any]:
    """The options of Django's SMTP backend. Ports 465 and 587 say by themselves how they encrypt."""
    parts, given = urlsplit(address), environ.Env.email_url_config(address)
    if not parts.hostname:
        raise ImproperlyConfigured("EMAIL_URL has no host, as in smtp+tls://name:password@mail.example.org.")
    use_ssl = parts.scheme in ("smtp+ssl", "smtps") or bool(given.get("EMAIL_USE_SSL"))
    use_tls = parts.scheme == "smtp+tls" or bool(given.get("EMAIL_USE_TLS"))
    port = parts.port or (465 if use_ssl else 587 if use_tls else 25)
    wants_tls, use_ssl = use_tls or use_ssl, port == 465 or (use_ssl and port != 587)
    is_own_relay = _is_private(parts.hostname) and not parts.username
    use_tls = not use_ssl and (wants_tls or (port == 587 and not is_own_relay))
    login = {"username": unquote(parts.username or ""), "password": unquote(parts.password or "")}
    return {"host": parts.hostname, "port": port, **login, "use_tls": use_tls, "use_ssl": use_ssl}


def rate_limits(defaults: dict[str, int]) -> dict[str, int]:
    """Empty when they are off."""
    value = text("UNO_RATE_LIMITS").lower()
    if value in ("", "on", "off"):
        return {} if value == "off" else defaults
    limits = dict(defaults)
    for part in value.strip(",").split(","):
        found = re.fullmatch(r"\s*(\w+)\s*=\s*([1-9]\d{0,8})\s*", part)
        if not found or found[1] not in defaults:
            raise ImproperlyConfigured(
                f"UNO_RATE_LIMITS must be 'on' or 'off', or counts like signups=300,chat=60, not {part.strip()!r}."
                f" The names are {', '.join(defaults)}."
            )
        limits[found[1]] = int(found[2])
    return limits


def address(name: str) -> str:
    value = text(name)
    if value and not re.fullmatch(r"[^@\s<>]+@[\w.-]+", value):
        raise ImproperlyConfigured(f"{name} must be a bare address, like uno@example.org.")
    return value


def count(name: str) -> int | None:
    value = text(name)
    if value and not re.fullmatch(r"[0-9]{1,3}", value):
        raise ImproperlyConfigured(f"{name} must be a whole number from 0 to 999, not {value!r}.")
    return int(value) if value else None


def secret(name: str, *, shortest: int) -> str:
    value = os.environ.get(name, "").strip()
    if 0 < len(value) < shortest:
        raise ImproperlyConfigured(f"{name} must have at least {shortest} characters.")
    return value


def switch(name: str, *, default: bool) -> bool:
    value = text(name).lower()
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


def finish_a_restore(folder: Path, database_url: str) -> None:
    try:
        keys.settle(folder, database_url)
    except (BackupError, OSError) as error:
        raise ImproperlyConfigured(str(error)) from None


def backup_url() -> str:
    """A bucket's address, or a folder's whole path."""
    value = text("UNO_BACKUP_URL")
    if re.fullmatch(r"(?i:s3)://[\w.-]+(/[^?]*)?", value):
        if not (text("AWS_ACCESS_KEY_ID") and text("AWS_SECRET_ACCESS_KEY")):
            raise ImproperlyConfigured("UNO_BACKUP_URL also needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
        return value.rstrip("/")
    path = unquote(urlsplit(value).path) if value.startswith("file://") else value
    if "://" in path:
        raise ImproperlyConfigured("UNO_BACKUP_URL must be a folder, or like s3://bucket/folder with no key in it.")
    return path and str(Path(path).expanduser().absolute())


def s3_options() -> dict[str, str | None]:
    """Of a client, by the variables that every S3 service tells its customers to set."""
    endpoint = text("AWS_ENDPOINT_URL_S3") or text("AWS_ENDPOINT_URL")
    given = {
        "endpoint_url": endpoint and (endpoint if "://" in endpoint else f"https://{endpoint}"),
        "region_name": text("AWS_DEFAULT_REGION") or text("AWS_REGION") or "us-east-1",
        **{name.lower(): text(name) for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")},
    }
    return {name: value or None for name, value in given.items()}


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, by which friends on the same network reach it."""
    found = (address.ip for adapter in ifaddr.get_adapters() for address in adapter.ips)
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith("127.")]


def allowed_hosts(site: str) -> list[str]:
    if host := urlsplit(site).hostname:
        return [f"[{host}]" if ":" in host else host, *LOOPBACK]
    name = socket.gethostname()
    return [*LOOPBACK, "0.0.0.0", name, f"{name}.local", *network_addresses()]
