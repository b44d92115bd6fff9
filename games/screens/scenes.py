"""What a TV shows now. The server draws all of it but the tables' play, for which it leaves places."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from games.groups import queries as groups
from games.groups.models import Group
from games.groups.services import seasons
from games.models import Game
from games.screens import services
from games.screens.models import Screen
from games.tables.pushes import seat_group, spectators_group
from games.tournaments import access, queries
from games.tournaments.board import Board, Line
from games.tournaments.models import Tournament

A_PODIUM_STANDS = timedelta(hours=3)
# As many as can be read from the sofa.
MAX_FACES, MAX_RESULTS, MAX_TILES = 32, 6, 96
SECONDS_FOR_A_PAGE = 6  # of results, when they are more


class Scene(NamedTuple):
    html: str
    games: dict[int, str]  # those that it has places for, each with the channel layer's group that hears of its moves


class Tile(NamedTuple):
    title: str
    game_id: int | None  # while it is played
    is_for_fun: bool = False
    advanced: list[Line] | None = None


def scene_of(screen: Screen) -> Scene:
    pairing = services.pairing_of(screen)
    if pairing is None:
        code = services.code_of(screen)
        if code is None:
            return scene_of(Screen.objects.get(pk=screen.pk))
        return _draw(
            "pair", code=code, url=screen.address + reverse("pair_tv", query={"code": code}), address=screen.address
        )
    if game := pairing.game:
        html = _draw("tables", title=str(game), tiles=[Tile("", game.pk)]).html
        return Scene(html, {game.pk: seat_group(game.pk, pairing.user_id)})  # a private table tells no spectators
    assert pairing.member is not None
    return _of_a_group(pairing.member.group, screen)


def _of_a_group(group: Group, screen: Screen) -> Scene:
    """What is live goes before what is played over days, and a tournament before a round."""
    lately = Q(ended_at=None) | Q(status=Tournament.Status.FINISHED, ended_at__gt=timezone.now() - A_PODIUM_STANDS)
    tournaments = sorted(
        queries.of_a_group(group).filter(lately), key=lambda each: (each.is_over, not each.is_live, not each.round)
    )
    running = group.games.filter(status__in=Game.RUNNING, tournament_id=None).order_by("pk")
    live = list(running.filter(pace=Game.Pace.LIVE).values_list("pk", flat=True)[:MAX_TILES])
    if tournaments and not (live and (tournaments[0].is_over or not tournaments[0].is_live)):
        return _of_a_tournament(tournaments[0], screen)
    if game_ids := live or list(running.values_list("pk", flat=True)[:MAX_TILES]):
        tiles = [Tile(_("Table %(number)s") % {"number": at}, game_id) for at, game_id in enumerate(game_ids, 1)]
        return _of_tables(tiles, title=str(group))
    season = group.seasons.latest()
    return _draw("podium", title=str(group), line=season, steps=groups.steps(seasons.standings(season)[:3]))


def _of_a_tournament(tournament: Tournament, screen: Screen) -> Scene:
    board, context = Board(tournament), dict[str, Any](tournament=tournament, title=str(tournament))
    context |= {"board": board, "group": tournament.group.name}
    if tournament.takes_entries() and not tournament.season_id:
        context["join_url"] = screen.address + reverse("night", args=[access.code_of(tournament)])
    if tournament.status == Tournament.Status.FINISHED:
        return _draw("podium", line=context["group"], steps=board.podium, **context)
    if tournament.status == Tournament.Status.CHECK_IN:
        return _draw("check_in", sides=board.sides[-MAX_FACES:], **context)
    shown = board.rounds[-1]
    if tournament.paused or not any(table.is_running for table in shown.contests):
        pages = -(-len(shown.contests) // MAX_RESULTS)
        page, each = int(timezone.now().timestamp()) // SECONDS_FOR_A_PAGE % pages, len(shown.contests) / pages
        ahead = tournament.shape.rounds(len({one.side for one in board.entrants if one.place is None}))
        context |= {
            "tables": shown.contests[round(page * each) : round((page + 1) * each)],
            "ahead": ahead if tournament.next_round_at else [],
        }
        return _draw("bracket", round=shown, **context)
    for_fun = [table for each in board.rounds for table in each.tables if table.is_for_fun and table.is_running]
    tiles = [
        Tile(table.title, table.row.game_id if table.is_running else None, table.is_for_fun, table.advanced)
        for table in (shown.contests if shown.is_final else [*shown.contests, *for_fun])
    ]
    return _of_tables(tiles[:MAX_TILES], round=shown, **context)


def _of_tables(tiles: list[Tile], **context: Any) -> Scene:
    games = {tile.game_id: spectators_group(tile.game_id) for tile in tiles if tile.game_id}
    return Scene(_draw("tables", tiles=tiles, **context).html, games)


def _draw(name: str, **context: Any) -> Scene:
    return Scene(render_to_string(f"screens/scenes/{name}.html", context), {})
