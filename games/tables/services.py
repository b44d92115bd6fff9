"""What a player can do at a dealt table: move, plan, talk and, as the host of a private one, rule its clock."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from random import SystemRandom

from django.db import IntegrityError
from django.db.models import Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.accounts.sanctions import until
from games.accounts.site_settings import SiteSettings
from games.engine.deciding import absence, commands, pauses
from games.engine.deciding.state import PlayerRow
from games.engine.deciding.table import Table
from games.engine.formats.game_view import View
from games.engine.formats.requests import SentChat, SentMove, SentOrders, SentPlan
from games.engine.refusals import Code, Refused
from games.engine.rules import Objection
from games.infra.threads import giving_way
from games.models import Game
from games.tables import chat, typed_names
from games.tables.chat import PHRASES, was_said
from games.tables.clocks import liftable_from, pauses_left
from games.tables.game_view import current_view
from games.tables.queries import was_made
from games.tables.writing.locking import LockedTable, locked
from games.tables.writing.optimistic import Order, act, act_together
from games.web import rate_limits
from games.web.words import time_left

STILL_ON_SCREENS = timedelta(days=1)  # how long after a game ends its table is taken to be open somewhere


def make_move(user: User, game_id: int, sent: SentMove, *, now: datetime | None = None) -> View:
    """A repeated id outranks any refusal. It is rare, so it is looked for only once the move has failed."""
    try:
        if sent.do != "resign":
            return act(user, game_id, partial(commands.move, sent=sent), now)
        with locked(game_id, now=now) as table:  # since it takes the whole log to tell a walkover
            commands.move(table, table.player(user), sent)
        return table.view(user)
    except (Refused, IntegrityError):
        if sent.id is None or not was_made(user, game_id, sent.id):
            raise
        return current_view(user, game_id)


def try_moves(sent: Sequence[tuple[User, int, SentMove]]) -> list[int | None]:
    """Makes moves at several tables in one write, and gives their versions. None leaves one to `make_move`."""
    return act_together(
        [Order(user, game_id, partial(commands.move, sent=move), move.seen or 0) for user, game_id, move in sent]
    )


def start_reflex(user: User, game_id: int, seen: int | None) -> View:
    return act(user, game_id, partial(commands.start_reflex, seen=seen, dice=SystemRandom()))


def come_back(user: User, game_id: int) -> View:
    return act(user, game_id, absence.come_back)


def set_orders(user: User, game_id: int, sent: SentOrders, *, now: datetime | None = None) -> View:
    """Orders are secret, so they make no new version."""
    return act(user, game_id, partial(commands.set_orders, sent=sent), now)


def set_plan(user: User, game_id: int, sent: SentPlan) -> View:
    """As secret as the orders."""
    return act(user, game_id, partial(commands.set_plan, sent=sent))


def say(user: User, game_id: int, sent: SentChat, *, now: datetime | None = None) -> View:
    """A repeated id outranks any refusal, as with a move."""
    if sent.phrase:
        with translation.override("en"):
            sent = sent.model_copy(update={"text": str(PHRASES[sent.phrase])})

    def if_allowed(table: Table, player: PlayerRow) -> None:
        if player.user and player.user.muted_until and player.user.muted_until > table.now:
            raise Refused(Code.MUTED, until=until(player.user.muted_until, user))
        mode = chat.strictest(table.game.settings.chat_mode, limit)
        if mode == "off" or (mode == "phrases" and not sent.phrase):
            raise Refused(Code.CHAT_OFF if mode == "off" else Code.PHRASES_ONLY)
        if word:
            raise Refused(Code.BARRED_WORD, word=word)
        commands.say(table, player, sent)

    try:
        rate_limits.check(user, rate_limits.CHAT)
        site = SiteSettings.current()
        limit = chat.limit_now(game_id, site)
        word = None if sent.phrase else site.word_list.found_in(sent.text or "")
        return act(user, game_id, if_allowed, now)
    except (Refused, IntegrityError):
        if not was_said(user, game_id, sent.id):
            raise
        return current_view(user, game_id)


def show_new_limit(games: QuerySet[Game]) -> None:
    """After the site's or a group's chat mode has changed. `say` holds to it at once, and the views follow here."""
    site = SiteSettings.current()
    current = games.filter(~Q(status__in=Game.OVER) | Q(ended_at__gt=timezone.now() - STILL_ON_SCREENS))
    for game_id in giving_way(list(current.values_list("pk", flat=True))):
        with locked(game_id, even_if_broken=True) as table:
            table.game.chat_limit = chat.limit_now(game_id, site)
            if table.game.status == "waiting":
                table.game.change_settings(
                    name=typed_names.if_still_good(table.game.settings.name, table.game.named_by)
                )


def pause(user: User, game_id: int) -> View:
    with locked(game_id) as table:
        _check_may_rule_the_clock(table, user)
        table.check_in_play()
        if set(table.dealt.clock.tries) & set(table.dealt.awaited):
            raise Refused(Code.TRY_UNDER_WAY)  # a pause would give it back, after the 9 was seen
        _spend_a_pause(table)
        absence.come_back(table, table.player(user))
        pauses.pause(table, "host")
        table.note("paused", user.as_row())
    return table.view(user)


def resume(user: User, game_id: int) -> View:
    """In a rated game any player may, once the pause has lasted a while."""
    with locked(game_id) as table:
        player = table.player(user)
        liftable = liftable_from(table.game, table.players, table.snapshot.pause if table.snapshot else None)
        if liftable is None or user.pk == table.game.host_id or player not in table.people:
            _check_may_rule_the_clock(table, user)
        elif table.now < liftable:
            wait = _("Only the host can lift this pause for now. Any player can in %(time)s.")
            raise Refused(Code.NOT_HOST, wait, time=time_left(liftable))
        if table.dealt.pause is None or table.dealt.pause.by != "host":
            raise Refused(Code.NOT_PAUSED)
        absence.come_back(table, player)
        pauses.resume(table)
        table.note("resumed", user.as_row())
    return table.view(user)


def give_time(user: User, game_id: int) -> View:
    with locked(game_id) as table:
        _check_may_rule_the_clock(table, user)
        table.give_time()
        if table.on_turn.user_id == user.pk:
            _spend_a_pause(table)
        table.note("more_time", user.as_row(), table.on_turn, table.game.limits.turn_seconds)
    return table.view(user)


def _spend_a_pause(table: LockedTable) -> None:
    left = pauses_left(table.game, table.players)
    if left == 0:
        raise Refused(Code.NO_PAUSES_LEFT)
    if left:
        table.game.host_pauses += 1


def _check_may_rule_the_clock(table: LockedTable, user: User) -> None:
    player = table.host(user)
    if table.game.settings.public:
        raise Refused(Code.PRIVATE_ONLY)
    table.check_running()
    if player not in table.people:
        raise Refused(Objection.RESIGNED)
