from django import template

from games.groups import login_requests, reads
from games.groups.models import LoginRequest
from unosite.accounts.models import User

register = template.Library()

register.simple_tag(reads.groups_of)


@register.simple_tag
def asked_for(user: User) -> LoginRequest | None:
    """A request to be let in as this user, which their login may answer."""
    return None if user.is_limited else login_requests.still_waiting().filter(user=user).last()
