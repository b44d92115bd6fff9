from games.actions import invitations, pacing, seating, typed_names
from games.actions.lock import LockedTable, locked
from games.models import Game
from games.reads.access import is_in_the_group, was_put_out
from games.refusals import REMOVED_FROM_THE_GROUP, Code, Refused
from games.rules import MIN_PLAYERS
from unosite.accounts.models import User


def rematch(user: User, game_id: int, *, in_browser: bool = False) -> Game:
    """The first to ask opens the same table again, bots and all, and so invites the others. Asking too is accepting."""
    pacing.check_pace(user, pacing.TABLES)
    with locked(game_id) as table:
        table.player(user)
        if not table.game.is_over or table.snapshot is None:
            raise Refused(Code.NOT_OVER)
        if table.game.lesson:
            raise Refused(Code.LESSON)
        if table.game.next_game_at or table.game.next_game_id:
            raise Refused(Code.SERIES_GOES_ON)
        if was_put_out(user, table.game):
            raise Refused(Code.REMOVED, REMOVED_FROM_THE_GROUP)
        again = table.game.rematch
        if again is None or (again.is_over and again.started_at is None):
            again = table.game.rematch = _same_table(user, table, in_browser)
            _invite_the_others(user, table, again)
        seating.join(user, again.pk, again.invite, in_browser=in_browser)
    return again


def _same_table(host: User, table: LockedTable, in_browser: bool) -> Game:
    game = table.game
    if game.group and game.group.closed_at:
        raise Refused(Code.GROUP_CLOSED)
    players = [player for player in table.players if not (player.user and was_put_out(player.user, game))]
    changes: dict[str, object] = {"seats": max(len(players), MIN_PLAYERS), "start_when_full": True, "starts_at": None}
    may_name = typed_names.may_type(host, game.chat_limit) and not (game.public and host.name_only)
    changes["name"] = typed_names.if_still_good(game.typed_name_for(host), game.named_by) if may_name else None
    return seating.lay_table(
        host,
        game.as_new_table().model_copy(update=changes),
        [player.level for player in table.players if player.level],
        in_browser=in_browser,
        named_by=game.named_by,
        group_id=game.group_id if is_in_the_group(host, game) else None,
        first_game_id=game.first_game_id or game.pk,
        seating_order=[player.key for player in players],
    )


def _invite_the_others(host: User, ended: LockedTable, again: Game) -> None:
    others = User.objects.filter(seats__game=ended.game.pk, is_active=True).exclude(pk=host.pk).order_by("seats__seat")
    welcome = others.exclude(blocked=host).exclude(blocked_by=host)
    guests = [guest for guest in welcome if not (guest.is_banned or was_put_out(guest, ended.game))]
    if guests:
        with locked(again.pk) as table:
            for guest in guests:
                invitations.send(table, host, guest)
