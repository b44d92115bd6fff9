from django import template
from django.utils.timesince import timesince

from games.models import Game
from games.reads import lists
from games.reads.glances import glance_at
from games.words.options import duration, time_left
from unosite.accounts.models import User

register = template.Library()

register.filter(time_left)
register.simple_tag(glance_at)


@register.simple_tag
def count_waiting(user: User, but: int | None = None) -> int:
    return len(set(lists.awaiting(user)) - {but})


@register.filter
def length_of_play(game: Game) -> str:
    assert game.started_at is not None
    assert game.ended_at is not None
    seconds = int((game.ended_at - game.started_at).total_seconds())
    return duration(seconds) if seconds < 60 else timesince(game.started_at, game.ended_at, depth=1)
