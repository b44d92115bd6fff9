from typing import NamedTuple
from urllib.parse import urlsplit

from django import template
from django.urls import Resolver404, resolve
from django.utils.text import capfirst

from games.accounts.models import User
from games.accounts.site_settings import SiteSettings
from games.infra.sql import LARGEST_ID
from games.lobby import queries
from games.lobby.queries import Seated
from games.models import Game
from games.tables.queries import with_users
from games.web.words import company_in_words

register = template.Library()


class SentGame(NamedTuple):
    number: int
    game: Game | None = None  # if the visitor may know more than its number
    seated: Seated = ()
    is_invited: bool = False  # and so may know who sits there


@register.filter
def names_for(game: Game, reader: User) -> str:
    """The others, since a row has room for few. Someone who sits alone reads their own."""
    players = game.seated
    if game.options.teams and game.started_at and (me := [each for each in players if each.user_id == reader.pk]):
        return str(capfirst(company_in_words(me[0], players, game.options)))
    return ", ".join(player.name for player in [each for each in players if each.user_id != reader.pk] or players)


@register.simple_tag(takes_context=True)
def sent_game(context: template.RequestContext) -> SentGame | None:
    """The game to which a page of the login leads on.

    A private one reads the same as one that does not exist, unless the link is its invitation. So does a public one,
    where a visitor could not sign up to see it.
    """
    request = context.request
    try:
        page = resolve(urlsplit(request.GET.get("next") or request.POST.get("next", "")).path)
    except (Resolver404, ValueError):
        return None
    games = Game.objects.defer("snapshot").prefetch_related(with_users())
    if page.url_name == "invitation":
        game = games.filter(invite=page.kwargs["invite"], status=Game.Status.WAITING).first()
        return SentGame(game.pk, game, queries.seated(game), is_invited=True) if game else None
    if page.url_name not in ("game", "match") or page.kwargs["game_id"] > LARGEST_ID:
        return None
    number = page.kwargs["game_id"]
    game = games.filter(pk=number, public=True).first() if SiteSettings.current().open_signup else None
    return SentGame(number, game, queries.seated(game) if game else ())
