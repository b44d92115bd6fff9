from django.utils.translation import gettext as _

from games import rules
from games.actions.lock import locked
from games.actions.pacing import check_pace
from games.actions.steps import absence
from games.actions.steps.table import Table
from games.formats.requests import SentChat
from games.formats.views import View
from games.reads.chat import was_said
from games.refusals import Refused, TooFast
from unosite import rate_limits
from unosite.accounts.models import User
from unosite.accounts.words import until


def say(user: User, game_id: int, sent: SentChat) -> View:
    try:
        check_pace(user, rate_limits.CHAT)
    except TooFast:
        if not was_said(user, game_id, sent.id):
            raise
    with locked(game_id) as table:
        player = table.player(user)
        if not was_said(user, game_id, sent.id):
            if player.user and player.user.is_muted:
                raise Refused("muted", until=until(player.user.muted_until))
            absence.come_back(table, player)
            talk = not player.replaced and _pay_for_talk(table, player.seat, sent.seen)
            table.game.has_chat = True
            table.game.messages.create(
                number=table.touch(), author=user, text=sent.text, talk=talk, client_id=sent.id, at=table.now
            )
    return table.view(user)


def _pay_for_talk(table: Table, seat: int, seen: int | None) -> bool:
    """Under a 7, charge the writer a card or hand the message back. Says whether it cost one."""
    talk = rules.Move("talk", seat)
    if not table.in_play or rules.objection(table.dealt.position, talk):
        return False
    if table.dealt.marks.missed_the_seven(seen):
        raise Refused("unsent")
    if table.dealt.marks.has_talked_enough(seat):
        raise Refused("unsent", _("You have broken this silence three times, so your message was not sent."))
    table.make(talk)
    return True
