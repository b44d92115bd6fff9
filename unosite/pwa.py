"""What lets a phone install the site as an app, and show its notifications."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

from unosite.accounts.site import SiteSettings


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
    script = Path(str(finders.find("notifications/service-worker.js")))
    return HttpResponse(script.read_bytes(), content_type="text/javascript")
