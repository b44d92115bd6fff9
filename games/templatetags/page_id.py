import secrets

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

from games.views.repeats import PAGE_ID

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Django's own tag, and the page's id. Every form that posts has this tag, the admin's and allauth's too."""
    request = getattr(context, "request", None) or context.get("request")
    page_id = secrets.token_hex(32)
    if request:
        page_id = vars(request).setdefault(PAGE_ID, page_id)
    field = '{}<input type="hidden" name="{}" value="{}" autocomplete="off">'
    return format_html(field, CsrfTokenNode().render(context), PAGE_ID, page_id)
