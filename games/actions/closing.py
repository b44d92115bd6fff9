from datetime import timedelta
from functools import partial

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games import pushes
from games.actions.lock import locked
from games.actions.steps import absence, seats
from games.actions.steps.table import Table
from games.models import Game, Invitation, Report
from games.reads import lists
from games.reads.access import seat_of
from unosite.accounts.models import KeptMute, User
from unosite.accounts.sockets import recheck_sockets

STILL_ON_SCREENS = timedelta(days=1)  # how long after a game ends its table is taken to be open somewhere


@transaction.atomic
def close_account(user: User) -> None:
    """Running games are resigned, and every seat turns anonymous. All else of theirs goes with the user's row."""
    try:
        user = user.locked()  # before any game, which is the order that a ban and a vacation take
    except User.DoesNotExist:
        return  # another request has just closed it
    for game_id in _games_to_tell(user):
        with locked(game_id) as table:
            table.game.messages.filter(author=user).delete()
            _leave(table, user)
            _forget_in_notes(table, user)
    user.seats.update(name=settings.ANONYMOUS_NAME)
    for guest_id, game_id in Invitation.objects.filter(sender=user).values_list("guest", "game"):
        transaction.on_commit(partial(pushes.push_to_user, guest_id, game_id, awaited=False))

    # What moderators have yet to look at stays, and so does a mute.
    user.reports_made.exclude(status=Report.Status.OPEN).delete()
    Report.objects.filter(player=user).update(about_closed_account=True)
    KeptMute.keep(user)
    _forget_in_the_admins_log(user)
    recheck_sockets(user.pk)
    user.delete()


def _games_to_tell(user: User) -> list[int]:
    just_ended = Game.objects.filter(players__user=user, ended_at__gt=timezone.now() - STILL_ON_SCREENS)
    involved = Game.objects.filter(involved=user)
    others = (game_id for games in (just_ended, involved) for game_id in games.values_list("pk", flat=True))
    return sorted({*lists.open_game_ids(user), *others})


def _leave(table: Table, user: User) -> None:
    player = seat_of(user, table.players)
    if player is None:
        return
    player.name = settings.ANONYMOUS_NAME
    table.touch()
    if table.game.status == Game.Status.WAITING:
        seats.give_up(table, player)
    elif not table.game.is_over and player.seat not in table.dealt.position.resigned:
        absence.resign(table, player)
    if table.game.host_id == user.pk and table.snapshot:
        heirs = [*sorted(table.people, key=lambda heir: heir.away), *table.players]
        table.game.host_id = next((heir.user_id for heir in heirs if heir.user_id not in (None, user.pk)), None)


def _forget_in_notes(table: Table, user: User) -> None:
    notes = [
        note | {key: settings.ANONYMOUS_NAME for key, named in note["users"].items() if named == user.pk}
        for note in table.game.notes
    ]
    if notes != table.game.notes:
        table.game.notes = notes
        table.touch()


def _forget_in_the_admins_log(user: User) -> None:
    """Django's own log keeps the name or the email of whatever a superuser has edited."""
    emails = user.emailaddress_set.all()  # type: ignore[attr-defined]
    kind_of = ContentType.objects.get_for_model
    theirs = Q(content_type=kind_of(User), object_id=str(user.pk))
    theirs |= Q(content_type=kind_of(emails.model), object_id__in=[str(email.pk) for email in emails])
    LogEntry.objects.filter(theirs).update(object_repr=settings.ANONYMOUS_NAME)
