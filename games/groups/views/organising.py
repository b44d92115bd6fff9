from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.engine.formats.requests import MAX_NAME_LENGTH
from games.engine.refusals import Code, Refused
from games.groups import access, queries
from games.groups.forms import HeadStartForm, RoundForm, SettingsForm, TimeForm
from games.groups.models import Member
from games.groups.schemas import MemberChanges
from games.groups.services import members, organising, rounds
from games.models import Player
from games.web.forms import posted, refusals_on
from games.web.guards import PlayerRequest, for_players, not_while_limited

# By the button's value.
CHANGES = {"in": {"in": True}, "out": {"in": False}, "promote": {"organiser": True}, "demote": {"organiser": False}}


@require_POST
@for_players
def deal(request: PlayerRequest, group_id: int) -> HttpResponse:
    """An organiser who plays live goes straight to their table. Over days, they first have their chat to tell."""
    games = rounds.deal_round(request.user, group_id, RoundForm(request.POST).round())
    seat = Player.objects.filter(game__in=games, game__pace="live", user=request.user, ended=False).first()
    return redirect("game", seat.game_id) if seat else redirect("group", group_id)


@for_players
def set_time(request: PlayerRequest, group_id: int) -> HttpResponse:
    group = access.organised_by(request.user, group_id)
    as_it_is = {"starts_at": group.round_at, "every_week": bool(group.weekly)}
    form = TimeForm(posted(request), initial=as_it_is)
    if "off" in request.POST or "skip" in request.POST:
        rounds.set_time(request.user, group_id, None, every_week=None if "skip" in request.POST else False)
        return redirect(group)
    if form.is_valid():
        with refusals_on(form):
            at, every_week = form.cleaned_data["starts_at"], form.cleaned_data["every_week"]
            rounds.set_time(request.user, group_id, at, every_week=every_week)
            return redirect(group)
    return render(request, "groups/time.html", {"group": group, "form": form})


@for_players
def settings(request: PlayerRequest, group_id: int) -> HttpResponse:
    queries.visit(request.user, group_id)
    group = access.organised_by(request.user, group_id)
    form = SettingsForm(posted(request), group, request.user)
    if form.is_valid():
        with refusals_on(form):
            organising.change(request.user, group_id, form.group_changes())
            messages.success(request, _("Saved."))
            return redirect(group)
    return render(request, "groups/settings.html", {"group": group, "form": form, "season": group.seasons.latest()})


@require_POST
@for_players
@not_while_limited
def replace_link(request: PlayerRequest, group_id: int) -> HttpResponse:
    group = organising.replace_link(request.user, group_id)
    messages.success(request, _("The old link no longer works. Pin the new one."))
    return redirect(group)


@require_POST
@for_players
def end_season(request: PlayerRequest, group_id: int, number: int) -> HttpResponse:
    return redirect("season", group_id, organising.end_season(request.user, group_id, number))


@require_POST
@for_players
@not_while_limited
def close(request: PlayerRequest, group_id: int) -> HttpResponse:
    organising.close(request.user, group_id)
    return redirect("group", group_id)


@for_players
@not_while_limited
def member_list(request: PlayerRequest, group_id: int) -> HttpResponse:
    if request.method == "POST":
        return _change_member(request, group_id)
    me = queries.visit(request.user, group_id)
    is_in = Exists(Member.objects.who_are_in().filter(pk=OuterRef("pk")))
    listed = me.group.members.annotate(is_in=is_in).select_related("user").order_by("-is_organiser", "user__name_key")
    context = {"me": me, "group": me.group, "members": listed, "removed": me.group.removed.order_by("name_key")}
    return render(request, "groups/members.html", context)


def _change_member(request: PlayerRequest, group_id: int) -> HttpResponse:
    access.organised_by(request.user, group_id)
    name, do = request.POST.get("name", "").replace("\0", ""), request.POST.get("do", "")
    if not 0 < len(name) <= MAX_NAME_LENGTH or do not in (*CHANGES, "head_start", "remove", "readmit"):
        raise Refused(Code.MALFORMED, _("Choose a member, and what to do."))
    if do in CHANGES:
        members.change(request.user, group_id, MemberChanges.model_validate({"name": name, **CHANGES[do]}))
    elif do == "head_start":
        members.change(request.user, group_id, HeadStartForm(request.POST).changes_of(name))
        messages.success(request, _("Saved."))
    elif do == "readmit":
        members.readmit(request.user, group_id, name)
    else:
        members.remove(request.user, group_id, name, keep_link="keep_link" in request.POST)
        if "keep_link" not in request.POST:
            messages.success(request, _("The old link no longer works. Pin the new one."))
            return redirect("group", group_id)
    return redirect("group_members", group_id)
