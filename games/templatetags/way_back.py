from typing import Any

from django import template
from django.urls import reverse

from games.links import link_to
from unosite.accounts import way_back

register = template.Library()


@register.simple_tag(takes_context=True)
def way_back_news(context: template.RequestContext) -> dict[str, Any]:
    """For an account that has only a name: its link, until it is saved, and a lent one's use that it may undo."""
    request: Any = context.request
    secret = way_back.unsaved(request, request.user)
    return {
        "url": secret and link_to(request, reverse("way_back", args=[secret])),
        "loan": way_back.undoable(request, request.user).last(),
    }
