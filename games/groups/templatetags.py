from django import template

from games.accounts.models import User
from games.groups import queries
from games.groups.models import LoginRequest
from games.groups.services import login_requests

register = template.Library()

register.simple_tag(queries.groups_of)


@register.simple_tag
def asked_for(user: User) -> LoginRequest | None:
    """A request to be let in as this user, which their login may answer."""
    return None if user.is_limited else login_requests.still_waiting().filter(user=user).last()
