from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render, resolve_url
from django.urls import reverse
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.accounts.adapter import note_invitation
from games.accounts.models import User
from games.engine.refusals import Refused
from games.engine.rules import MIN_PLAYERS
from games.groups import access, queries
from games.groups.forms import NewGroupForm, ReportForm
from games.groups.models import Group, Member, Season
from games.groups.schemas import Line, MemberChanges
from games.groups.services import login_requests, members, organising, seasons
from games.groups.views.login_requests import waiting_in
from games.infra import faults
from games.lobby.forms import entry_form
from games.lobby.queries import is_a_newcomer
from games.models import Game, Player
from games.web.forms import posted, refusals_on
from games.web.guards import PlayerRequest, explains_refusals, for_players, not_while_limited
from games.web.links import calendar_response, link_to, preview_links

# The group's page shows this many of each, and so takes as long for a school as for a family.
LINES_SHOWN, RUNNING_SHOWN, FACES_SHOWN = 8, 5, 6


@for_players
def my_groups(request: PlayerRequest) -> HttpResponse:
    return render(request, "groups/groups.html")


@for_players
def new(request: PlayerRequest) -> HttpResponse:
    form = NewGroupForm(posted(request), request.user)
    if form.is_valid():
        with refusals_on(form):
            return redirect(organising.make_group(request.user, form.group(), in_browser=True))
    return render(request, "groups/new.html", {"form": form})


@explains_refusals
def invitation(request: HttpRequest, invite: str) -> HttpResponse:
    """The link that is pinned. It leads a member straight to the group."""
    try:
        group, user = access.by_invite(invite), request.user
    except Refused:
        return render(request, "groups/dead_link.html", status=404)
    if isinstance(user, User) and group.members.filter(user=user).exists():
        return redirect(group)

    def join(user: User) -> object:
        members.join(user, group.pk, invite, in_browser=True)
        return import_string(settings.AFTER_JOINING_A_GROUP)(user, group) or group

    return doorstep(request, group, join)


def doorstep(request: HttpRequest, group: Group, join: Callable[[User], Any]) -> HttpResponse:
    """The page of any link into a group. Its button has the user `join`, and leads to what that returns."""
    user, form = request.user, entry_form(request)
    if isinstance(user, User):
        if request.method == "POST":
            return redirect(resolve_url(join(user)))
    elif request.method != "POST" and (asked := waiting_in(request)) and asked.group == group:
        return redirect("asking")
    elif form and (entered := form.enter(request, join)):
        return entered
    else:
        note_invitation(request)
    context: dict[str, object] = {"group": group, "size": group.members.count(), "form": form, **preview_links(request)}
    context["faces"] = [member.user.face for member in _first_members(group)]
    if form and (member := login_requests.member_with_only_a_name(group, request.POST.get("name", ""))):
        context |= {"member": member, "obstacle": login_requests.obstacle(group, member)}
    return render(request, "groups/invitation.html", context)


@for_players
def group(request: PlayerRequest, group_id: int) -> HttpResponse:
    me = queries.visit(request.user, group_id)
    _welcome_back(request, me)
    group, season = me.group, me.group.seasons.latest()
    lines, running = seasons.standings(season), list(_running(request, group)[:RUNNING_SHOWN])
    last_season = season if season.ended_at else _season_before(season)
    who_are_in, next_game = group.members.who_are_in(), queries.next_game(group)
    all_head_starts = list(who_are_in.values_list("head_start_ms", flat=True))
    in_count, is_new = len(all_head_starts), is_a_newcomer(request.user)
    head_starts = _favoured(who_are_in) if any(all_head_starts) and next_game.options.slap else []
    context = {
        "me": me,
        "group": group,
        "step": _next_step(me, running, in_count, is_new=is_new),
        "is_new": is_new,
        "members": _first_members(group),
        "more_members": max(0, group.members.count() - FACES_SHOWN),
        "running": running,
        "season": season,
        "ranked": queries.steps(lines[:LINES_SHOWN] + _own(request, lines[LINES_SHOWN:])),
        "last_season": last_season,
        "champions": _champions(last_season, seasons.standings(last_season)) if last_season else [],
        "round": queries.last_round(group),
        "next_game": next_game,
        "in_count": in_count,
        "head_starts": head_starts,
        "asking": login_requests.awaiting(me),
        "let_back_in": login_requests.lately_used(group),
        "invite_url": link_to(request, reverse("group_invitation", args=[group.invite])),
        "invitation": _("Come and play UNO in %(group)s!") % {"group": group.name_for(request.user)},
    }
    return render(request, "groups/group.html", context)


def _next_step(me: Member, running: list[Any], in_count: int, *, is_new: bool) -> str | None:
    """The page's one yellow button. The member's own games are first in `running`."""
    group = me.group
    if running and running[0].is_mine:
        return "play"
    if group.closed_at:
        return None
    if me.is_organiser and in_count >= MIN_PLAYERS and not (running or group.round_at):
        return "deal"
    if me.sits_out or me.was_away:
        return "come_in"
    if me.is_organiser and in_count < MIN_PLAYERS:
        return "invite"
    return "learn" if is_new else None


def _season_before(season: Season) -> Season | None:
    return season.group.seasons.filter(number=season.number - 1).first() if season.number > 1 else None


def _favoured(members: QuerySet[Member]) -> list[Member]:
    return list(members.exclude(head_start_ms=0).select_related("user").order_by("pk")[:LINES_SHOWN])


def _first_members(group: Group) -> QuerySet[Member]:
    return group.members.select_related("user").order_by("pk")[:FACES_SHOWN]


def _champions(season: Season, lines: list[Line]) -> list[queries.Step]:
    names = seasons.champions(season, lines)
    return queries.steps([line for line in lines if line["name"] in names][: len(names)])


def _running(request: PlayerRequest, group: Group) -> QuerySet[Game]:
    seated = Exists(Player.objects.filter(game=OuterRef("pk"), user=request.user))
    return queries.running_games(group).annotate(is_mine=seated).order_by("-is_mine", "-pk")


def _welcome_back(request: PlayerRequest, me: Member) -> None:
    """A page that was left open draws itself again, which is no return."""
    if me.was_away and "X-Redraw" not in request.headers:
        with faults.if_possible():
            members.note_return(me)
            if not me.sits_out:
                messages.info(request, _("Welcome back! A bot finished your last game, and now you are in again."))


def _own(request: PlayerRequest, lines: list[Line]) -> list[Line]:
    return [line for line in lines if line["name"] == request.user.username]


@for_players
def season(request: PlayerRequest, group_id: int, number: int) -> HttpResponse:
    me = queries.visit(request.user, group_id)
    season = queries.season_numbered(me.group, number)
    lines = seasons.standings(season)
    context = {
        "me": me,
        "group": me.group,
        "season": season,
        "seasons": me.group.seasons.order_by("-number"),
        "ranked": queries.steps(lines),
        "unplayed": [line["name"] for line in lines if not line["games"]],
        "champions": _champions(season, lines),
        "message": queries.as_message(me.group.name_for(me.user), season, lines),
        "season_url": link_to(request, season.get_absolute_url()),
    }
    return render(request, "groups/season.html", context)


@for_players
def standings_file(request: PlayerRequest, group_id: int, number: int) -> HttpResponse:
    season = queries.season_numbered(queries.visit(request.user, group_id).group, number)
    headers = {"Content-Disposition": f'attachment; filename="uno-{group_id}-{number}.csv"'}
    response = HttpResponse(content_type="text/csv; charset=utf-8", headers=headers)
    queries.write_csv(response, seasons.standings(season))
    return response


@for_players
def games(request: PlayerRequest, group_id: int) -> HttpResponse:
    group, asked = queries.visit(request.user, group_id).group, request.GET.get("before", "")
    past, older = queries.past_games(group, int(asked[:18]) if asked.isdecimal() else None)
    running = [] if asked else _running(request, group)
    return render(request, "groups/games.html", {"group": group, "running": running, "past": past, "older": older})


@for_players
def calendar(request: PlayerRequest, group_id: int) -> HttpResponse:
    group = access.membership(request.user, group_id).group
    if group.round_at is None:
        return redirect(group)
    return calendar_response(
        request, group, group.round_at, f"{group.topic}-round-{group.event_number}", group.event_revision
    )


@require_POST
@for_players
def be_in(request: PlayerRequest, group_id: int) -> HttpResponse:
    members.change(request.user, group_id, MemberChanges.model_validate({"in": "out" not in request.POST}))
    return redirect("group", group_id)


@require_POST
@for_players
@not_while_limited
def leave(request: PlayerRequest, group_id: int) -> HttpResponse:
    members.leave(request.user, group_id)
    return redirect("home")


@for_players
def report(request: PlayerRequest, group_id: int) -> HttpResponse:
    group = access.membership(request.user, group_id).group
    form = ReportForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            organising.report(request.user, group_id, form.cleaned_data["reason"])
            messages.success(request, _("Thank you. You will hear on your home page when a moderator has looked."))
            return redirect(group)
    return render(request, "groups/report.html", {"group": group, "form": form})


@for_players
def climb(request: PlayerRequest, group_id: int, game_id: int) -> HttpResponse:
    """For the result at a table."""
    return JsonResponse({"climb": queries.climb_of(request.user, group_id, game_id)})
