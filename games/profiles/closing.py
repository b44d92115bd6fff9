from functools import partial

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.accounts.logins import recheck_sockets
from games.accounts.models import KeptMute, User
from games.infra.threads import delete_in_batches
from games.models import Game, Invitation, PendingGameUpdate, Report
from games.profiles import game_updates
from games.tables import pushes
from games.tables.queries import open_game_ids
from games.tables.services import STILL_ON_SCREENS


def close_account(user: User) -> None:
    """Running games are resigned, and every seat turns anonymous. All else of theirs goes with the user's row."""
    begin(user)
    game_updates.finish(user)
    _delete(user)


@transaction.atomic
def begin(user: User) -> None:
    """From here on it can neither log in nor sit down, so the list of its games is complete."""
    if User.objects.filter(pk=user.pk, closing=False).update(closing=True, is_active=False):
        for report in Report.objects.filter(message__author=user, status=Report.Status.OPEN):
            Report.objects.filter(pk=report.pk).update(kept_text=report.message and report.message.text)
        game_updates.schedule(user, PendingGameUpdate.CLOSING, _games_to_tell(user))
        recheck_sockets(user.pk)


def finish_left_over() -> None:
    for user in User.objects.filter(is_active=False, closing=True):
        _delete(user)


def _delete(user: User) -> None:
    if PendingGameUpdate.objects.filter(user_id=user.pk).exists():
        return  # one of its games could not be had, so a worker finishes this
    delete_in_batches(user.messages.all())
    with transaction.atomic():
        if closed := User.objects.select_for_update().filter(pk=user.pk).first():
            _leave_only_what_must_stay(closed)
            closed.delete()


def _leave_only_what_must_stay(user: User) -> None:
    user.seats.update(name=settings.ANONYMOUS_NAME)
    for guest_id, game_id in Invitation.objects.filter(sender=user).values_list("guest", "game"):
        transaction.on_commit(partial(pushes.push_to_user, guest_id, game_id, awaited=False))
    # What moderators have yet to look at stays, and so does a mute.
    user.reports_made.exclude(status=Report.Status.OPEN).delete()
    Report.objects.filter(player=user).update(about_closed_account=True)
    KeptMute.keep(user)
    _forget_in_the_admins_log(user)


def _games_to_tell(user: User) -> list[int]:
    just_ended = Game.objects.filter(players__user=user, ended_at__gt=timezone.now() - STILL_ON_SCREENS)
    involved = Game.objects.filter(involved=user)
    others = (game_id for games in (just_ended, involved) for game_id in games.values_list("pk", flat=True))
    return sorted({*open_game_ids(user), *others})


def _forget_in_the_admins_log(user: User) -> None:
    """Django's own log keeps the name or the email of whatever a superuser has edited."""
    emails = user.emailaddress_set.all()  # type: ignore[attr-defined]
    kind_of = ContentType.objects.get_for_model
    theirs = Q(content_type=kind_of(User), object_id=str(user.pk))
    theirs |= Q(content_type=kind_of(emails.model), object_id__in=[str(email.pk) for email in emails])
    LogEntry.objects.filter(theirs).update(object_repr=settings.ANONYMOUS_NAME)
