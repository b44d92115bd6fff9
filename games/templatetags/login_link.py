from urllib.parse import urlencode

from django import template

register = template.Library()


@register.simple_tag(takes_context=True)
def next_page(context: template.RequestContext) -> str:
    """The query that brings a visitor back after logging in: to this page, or to where a page of the login leads."""
    request = context.request
    on_the_way = request.path.startswith("/accounts/")
    page = request.GET.get("next") or request.POST.get("next") if on_the_way else request.get_full_path()
    return f"?{urlencode({'next': page}, safe='/')}" if page and page != "/" else ""
