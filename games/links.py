"""Whole addresses, for links that leave the site."""

from django.conf import settings
from django.http import HttpRequest

# With no public address, links lead to this machine. `serve` puts its real port here.
local_url = "http://127.0.0.1:8000"


def absolute(path: str) -> str:
    """For a link that is written where there is no request to take the host from."""
    return f"{settings.SITE_URL or local_url}{path}"


def link_to(request: HttpRequest, path: str) -> str:
    """For a link that the player will pass on."""
    return absolute(path) if settings.SITE_URL else request.build_absolute_uri(path)
