import secrets
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote, urlencode

from django import template
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import format_html

from games.accounts import logins
from games.models.game import Named
from games.web.idempotency import PAGE_ID
from games.web.links import link_to

register = template.Library()

# The tab under which a page stands, by how its address begins.
TABS = {
    "/groups/": "groups",
    "/history/": "history",
    "/leaderboard/": "history",
    "/settings/": "me",
    "/accounts/": "me",
}


@register.simple_tag(takes_context=True)
def tab_of_this_page(context: template.RequestContext) -> str | None:
    path = context.request.path
    tabs = {**TABS, reverse("profile", args=[context["user"].pk]): "me"}
    return "lobby" if path == "/" else next((tab for start, tab in tabs.items() if path.startswith(start)), None)


@register.simple_tag(takes_context=True)
def page_id(context: template.Context) -> str:
    """Every form that posts has it beside `{% csrf_token %}`, so that sending it twice has one effect."""
    request, fresh = getattr(context, "request", None) or context.get("request"), secrets.token_hex(32)
    value = vars(request).setdefault(PAGE_ID, fresh) if request else fresh
    return format_html('<input type="hidden" name="{}" value="{}" autocomplete="off">', PAGE_ID, value)


@register.simple_tag(takes_context=True)
def next_page(context: template.RequestContext) -> str:
    """The query that brings a visitor back after logging in: to this page, or to where a page of the login leads."""
    request = context.request
    on_the_way = request.path.startswith("/accounts/")
    page = request.GET.get("next") or request.POST.get("next") if on_the_way else request.get_full_path()
    return f"?{urlencode({'next': page}, safe='/')}" if page and page != "/" else ""


@register.simple_tag(takes_context=True)
def unsaved_login_link(context: template.RequestContext) -> str | None:
    """The link of an account that has only a name, until its owner says that it is saved."""
    secret = logins.unsaved_link(context.request)
    return secret and link_to(context.request, reverse("login_link", args=[secret]))


register.filter(Named.name_for)
register.filter(Named.typed_name_for)


@register.filter
def whatsapp_link(text: str, url: str = "") -> str:
    """Not `wa.me`, whose redirect garbles emoji."""
    message = f"{text} {url}".strip()
    return f"https://api.whatsapp.com/send?text={quote(message, safe='')}"


@register.inclusion_tag("web/parts/chart.html")
def line_chart(series: Sequence[Sequence[int]], label: str, floor: int | None = None) -> dict[str, Any]:
    """A line for each series, in a box of 100 by 100 that the page stretches."""
    low = min(map(min, series)) if floor is None else floor
    high = max(max(map(max, series)), low + 1)
    steps = max(1, max(map(len, series)) - 1)
    lines = [
        " ".join(f"{100 * x / steps:.2f},{100 * (high - y) / (high - low):.1f}" for x, y in enumerate(values))
        for values in series
    ]
    return {"lines": lines, "low": low, "high": high, "label": label}


@register.filter
def seconds(ms: int | None) -> str:
    return "–" if ms is None else f"{number_format(f'{ms / 1000:.3f}', 3)} s"  # noqa: RUF001
