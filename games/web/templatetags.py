import secrets
from datetime import date
from functools import lru_cache
from urllib.parse import quote, urlencode

from django import template
from django.urls import reverse
from django.utils.formats import date_format, number_format
from django.utils.html import format_html
from django.utils.translation import get_language

from games.accounts import logins
from games.models.names import Named
from games.web.codes import qr_code
from games.web.idempotency import PAGE_ID
from games.web.links import link_to

register = template.Library()

# The tab under which a page stands, by how its address begins.
TABS = {
    "/groups/": "groups",
    "/tournaments/": "groups",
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


register.filter(qr_code)
register.filter(Named.name_for)
register.filter(Named.typed_name_for)


@register.filter
def whatsapp_link(text: str, url: str = "") -> str:
    """Not `wa.me`, whose redirect garbles emoji."""
    message = f"{text} {url}".strip()
    return f"https://api.whatsapp.com/send?text={quote(message, safe='')}"


@register.filter(expects_localtime=True)
def day(when: date) -> str:
    """The browser writes it again, as its reader's locale does."""
    return _day(date(when.year, when.month, when.day), get_language())


@lru_cache(maxsize=1024)
def _day(when: date, language: str) -> str:
    return format_html('<time datetime="{}" data-day>{}</time>', when.isoformat(), date_format(when))


@register.filter
def seconds(ms: int | None) -> str:
    return "–" if ms is None else f"{number_format(f'{ms / 1000:.3f}', 3)} s"  # noqa: RUF001


@register.filter
def head_start(ms: int) -> str:
    return f"{number_format(f'{ms / 1000:g}')} s"
