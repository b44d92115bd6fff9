"""Finding a tournament with the user's right to it, and holding its lock, which is its group's."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.engine.refusals import Code, Refused
from games.groups import access as groups
from games.groups.models import Group, Member
from games.infra.sql import LARGEST_ID
from games.tournaments.models import Tournament
from games.web.codes import CODE_LENGTH, in_letters


def find(user: User, tournament_id: int) -> tuple[Tournament, Member]:
    """To anyone outside its group, it is no different from one that does not exist."""
    tournament = Tournament.objects.filter(pk=min(tournament_id, LARGEST_ID)).select_related("group", "season").first()
    if tournament and (member := user.memberships.filter(group=tournament.group).first()):
        return tournament, member
    raise Refused(Code.NOT_FOUND, _("There is no such tournament, or you are not in its group."))


@contextmanager
def changing(tournament: Tournament) -> Iterator[Tournament]:
    """Gives it as it is now."""
    with groups.changing(tournament.group_id) as group:
        yield group.tournaments.get(pk=tournament.pk)


def code_of(tournament: Tournament) -> str:
    """For joining it. It gives the group's link away to nobody, but is replaced with it, as after a removal."""
    secret = salted_hmac("tournaments.code", f"{tournament.pk} {tournament.group.invite}", algorithm="sha256")
    return f"{tournament.pk}{in_letters(secret.digest())}"


def by_code(code: str) -> Tournament:
    number = code[:-CODE_LENGTH]
    found = Tournament.objects.filter(pk=int(number[:18]), season=None).first() if number.isdecimal() else None
    if found is None or not constant_time_compare(code.upper(), code_of(found)):
        raise Refused(Code.NO_SUCH_CODE)
    return found


def open_check_in(group: Group) -> Tournament | None:
    """The newest that any member may enter."""
    return next(
        filter(Tournament.takes_entries, group.tournaments.filter(ended_at=None, season=None).order_by("-pk")), None
    )
