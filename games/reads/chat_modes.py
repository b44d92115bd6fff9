"""A table, its group and the site may each limit the chat, and the strictest applies."""

from typing import cast, get_args

from games.formats.requests import ChatMode
from games.models import Game
from games.store.reading import LARGEST_ID
from unosite.accounts.site import SiteSettings

FREEST_FIRST = get_args(ChatMode)


def strictest(*modes: str | None) -> ChatMode:
    return cast(ChatMode, max((mode or "free" for mode in modes), key=FREEST_FIRST.index))


def mode_of(game: Game) -> ChatMode:
    return strictest(game.chat_mode, game.chat_limit)


def limit_now(game_id: int, site: SiteSettings) -> ChatMode:
    """What the game's `chat_limit` should be, with its group asked afresh."""
    of_its_group = Game.objects.filter(pk=min(game_id, LARGEST_ID)).values_list("group__table", flat=True).first()
    return strictest(site.chat_mode, (of_its_group or {}).get("chat_mode"))


def first_limit(game: Game) -> ChatMode:
    """For one that is not yet stored."""
    return strictest(SiteSettings.current().chat_mode, game.group.table.get("chat_mode") if game.group else None)
