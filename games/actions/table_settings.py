"""A table's settings, which its host may change until the deal."""

from datetime import datetime, timedelta
from typing import Any, cast

from django.utils.translation import gettext as _
from pydantic import ValidationError

from games.actions import typed_names
from games.actions.lock import locked
from games.actions.steps import seats
from games.formats.requests import NewTable
from games.formats.shapes import explain
from games.formats.views import View
from games.models import Game
from games.models.game import columns
from games.reads import chat_modes
from games.refusals import Code, Refused
from unosite.accounts.models import SiteSettings, User

FURTHEST_AHEAD = timedelta(days=366)


def change(user: User, game_id: int, changes: NewTable) -> View:
    """Only the keys that were given."""
    with locked(game_id) as table:
        host, game = table.host(user), table.game
        table.check_waiting()
        was = game.as_new_table()
        wanted = changed(was, changes)
        if columns(wanted) == columns(was):
            return table.view(user)
        check(cast(User, host.user), wanted, table.now, was)
        typed_names.check(user, wanted.name, was.name, chat_modes.limit_now(game_id, SiteSettings.current()))
        if wanted.seats < len(table.players):
            raise Refused(Code.TOO_FEW_SEATS, count=len(table.players))
        if wanted.public and game.group_id:
            raise Refused(Code.PRIVATE_CHAT, _("A group’s games are always private."))
        if wanted.public and not game.public and game.has_chat:
            raise Refused(Code.PRIVATE_CHAT)
        if wanted.pace != was.pace:
            for player in table.players:
                player.order_cut = wanted.pace == "days" and player.page_heard_at is not None
        if wanted.name != was.name:
            game.named_by = user.pk
        for name, value in columns(wanted).items():
            setattr(game, name, value)
        game.waiting_since = table.now
        table.note("changed", user)
        seats.deal_if_full(table)
    return table.view(user)


def remember(user: User, wanted: NewTable) -> None:
    """For the next time that they open the form."""
    User.objects.filter(pk=user.pk).update(last_table=wanted.model_dump(exclude={"id", "name", "starts_at"}))


def changed(settings: NewTable, changes: NewTable) -> NewTable:
    try:
        return settings.changed(changes)
    except ValidationError as invalid:
        raise Refused(Code.MALFORMED, cause=explain(invalid.errors())) from None


def check_set_time(at: datetime, now: datetime) -> None:
    if at <= now:
        raise Refused(Code.MALFORMED, _("The time to start (starts_at) has already passed."))
    if at > now + FURTHEST_AHEAD:
        raise Refused(Code.MALFORMED, _("The time to start (starts_at) can be at most a year away."))


def check(host: User, wanted: NewTable, now: datetime, was: NewTable | None = None) -> None:
    if wanted.starts_at:
        check_set_time(wanted.starts_at, now)
    was_so_already = was and was.public and was.name == wanted.name  # as when hosting has passed on
    if wanted.name and wanted.public and host.name_only and not was_so_already:
        raise Refused(Code.NAME_ONLY, _("To name a public table, first add a password or an email."))


def new_game(**row: Any) -> Game:
    game = Game(**row)
    game.chat_limit = chat_modes.first_limit(game)
    game.save()
    return game
