from datetime import datetime

from django import template
from django.utils.timesince import timeuntil

from games.reads import lists
from unosite.accounts.models import User

register = template.Library()


@register.simple_tag
def count_waiting(user: User, but: int | None = None) -> int:
    return len(set(lists.awaiting(user)) - {but})


@register.filter
def time_left(until: datetime) -> str:
    return timeuntil(until, depth=1)
