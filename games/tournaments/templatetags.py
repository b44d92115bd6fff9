"""Tournaments on the pages of the features below them."""

from typing import NamedTuple

from django import template
from django.db.models import Exists, OuterRef, QuerySet

from games.accounts.models import User
from games.groups.models import Group
from games.tournaments import access, queries
from games.tournaments.board import Person
from games.tournaments.models import Entrant, Tournament

register = template.Library()

TROPHIES_SHOWN = 6

register.simple_tag(access.open_check_in)


@register.simple_tag
def open_tournaments(user: User, group: Group | None = None) -> QuerySet[Tournament]:
    """Of that group, or of all the user's. Each says whether the user `has_entered`."""
    found = group.tournaments.all() if group else Tournament.objects.filter(group__in=user.memberships.values("group"))
    mine = Entrant.objects.filter(tournament=OuterRef("pk"), user=user)
    return (
        found.filter(ended_at=None).annotate(has_entered=Exists(mine)).select_related("season", "group").order_by("-pk")
    )


class Trophy(NamedTuple):
    tournament: Tournament
    champions: list[Person]


@register.simple_tag
def trophies_of(group: Group) -> list[Trophy]:
    won = list(queries.of_a_group(group).filter(status=Tournament.Status.FINISHED)[:TROPHIES_SHOWN])
    champions = queries.champions_of(won) if won else {}
    return [Trophy(each, champions.get(each.pk, [])) for each in won]


@register.simple_tag
def trophies_won(player: User) -> QuerySet[Tournament]:
    return queries.won_by(player)[: queries.LISTED]
