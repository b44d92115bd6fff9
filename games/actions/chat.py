from datetime import datetime

from django.db import IntegrityError
from django.utils import translation

from games.actions import pacing
from games.actions.steps.kept import act
from games.deciding import commands
from games.deciding.state import PlayerRow
from games.deciding.table import Table
from games.formats.requests import SentChat
from games.formats.views import View
from games.reads.chat import was_said
from games.reads.views import current_view
from games.refusals import Code, Refused
from games.words.phrases import PHRASES
from unosite.accounts.models import User
from unosite.accounts.words import until


def say(user: User, game_id: int, sent: SentChat, *, now: datetime | None = None) -> View:
    """A repeated id outranks any refusal, as with a move."""
    if sent.phrase:
        with translation.override("en"):
            sent = sent.model_copy(update={"text": str(PHRASES[sent.phrase])})

    def unless_muted(table: Table, player: PlayerRow) -> None:
        if player.user and player.user.muted_until and player.user.muted_until > table.now:
            raise Refused(Code.MUTED, until=until(player.user.muted_until))
        commands.say(table, player, sent)

    try:
        pacing.check_pace(user, pacing.CHAT)
        return act(user, game_id, unless_muted, now)
    except (Refused, IntegrityError):
        if not was_said(user, game_id, sent.id):
            raise
        return current_view(user, game_id)
