from django import template
from django.urls import reverse

from games.links import link_to
from unosite.accounts import way_back

register = template.Library()


@register.simple_tag(takes_context=True)
def unsaved_way_back(context: template.RequestContext) -> str | None:
    """The link of an account that has only a name, until its owner says that it is saved."""
    secret = way_back.unsaved(context.request)
    return secret and link_to(context.request, reverse("way_back", args=[secret]))
