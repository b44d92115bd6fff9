"""The privacy page, and what lets a phone install the site as an app."""

from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

from games.accounts.site_settings import SiteSettings


def privacy(request: HttpRequest) -> HttpResponse:
    return render(request, "site/privacy.html", {"sends_backups": bool(settings.BACKUP_URL)})


@cache_control(no_cache=True)
def manifest(request: HttpRequest) -> HttpResponse:
    # With no hash, since an installed app keeps these addresses through our upgrades.
    icons = [
        {"src": f"/static/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    name = SiteSettings.current().name
    described = {
        "id": "/",
        "name": name or _("UNO the way Brazil plays it"),
        "short_name": name or "UNO",
        "start_url": "/",
        "display": "standalone",
        "background_color": "#1d1b26",
        "theme_color": "#1d1b26",
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, since a service worker only reaches pages below its own address."""
    return HttpResponse(
        Path(str(finders.find("notifications/service-worker.js"))).read_bytes(), content_type="text/javascript"
    )
