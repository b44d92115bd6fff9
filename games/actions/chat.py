"""Saying something at a table, within what its host, its group and the site allow."""

from datetime import datetime

from django.db import IntegrityError
from django.db.models import Q, QuerySet
from django.utils import timezone, translation

from games.actions import pacing, typed_names
from games.actions.closing import STILL_ON_SCREENS
from games.actions.lock import locked
from games.actions.steps.kept import act
from games.deciding import commands
from games.deciding.state import PlayerRow
from games.deciding.table import Table
from games.formats.requests import SentChat
from games.formats.views import View
from games.models import Game
from games.reads import chat_modes
from games.reads.chat import was_said
from games.reads.views import current_view
from games.refusals import Code, Refused
from games.runtime.threads import giving_way
from games.words.phrases import PHRASES
from unosite.accounts.models import SiteSettings, User
from unosite.accounts.words import until


def say(user: User, game_id: int, sent: SentChat, *, now: datetime | None = None) -> View:
    """A repeated id outranks any refusal, as with a move."""
    if sent.phrase:
        with translation.override("en"):
            sent = sent.model_copy(update={"text": str(PHRASES[sent.phrase])})

    def if_allowed(table: Table, player: PlayerRow) -> None:
        if player.user and player.user.muted_until and player.user.muted_until > table.now:
            raise Refused(Code.MUTED, until=until(player.user.muted_until, user))
        mode = chat_modes.strictest(table.game.chat_mode, limit)
        if mode == "off" or (mode == "phrases" and not sent.phrase):
            raise Refused(Code.CHAT_OFF if mode == "off" else Code.PHRASES_ONLY)
        if word:
            raise Refused(Code.BARRED_WORD, word=word)
        commands.say(table, player, sent)

    try:
        pacing.check_pace(user, pacing.CHAT)
        site = SiteSettings.current()
        limit = chat_modes.limit_now(game_id, site)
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
            table.game.chat_limit = chat_modes.limit_now(game_id, site)
            if table.game.status == Game.Status.WAITING:
                table.game.name = typed_names.if_still_good(table.game.name, table.game.named_by)
