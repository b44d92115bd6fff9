"""The pages of the link that logs in an account which has only a name."""

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.reads import lists
from games.views.guards import PlayerRequest, for_players, page_of_the_button
from unosite.accounts import way_back
from unosite.accounts.models import User
from unosite.accounts.words import ban_message


@never_cache
def come_back(request: HttpRequest, secret: str) -> HttpResponse:
    """A GET changes nothing, since a chat app opens every link to draw its preview."""
    link = way_back.find(secret)
    if link and link.user == request.user:
        return redirect(_first_page(link.user))
    if link and link.user.is_banned:
        messages.error(request, ban_message(link.user))
        return redirect("account_inactive")
    if link and request.method == "POST":
        if too_many := ratelimit.consume_or_429(request, action="login"):
            return too_many  # type: ignore[no-any-return]
        if used := way_back.use(secret):
            link, kept = used
            if request.user.is_authenticated:
                get_adapter(request).logout(request)
            way_back.mark_login(request, link)
            response: HttpResponse = perform_login(request, link.user, redirect_url=_first_page(link.user))
            if kept != secret:
                way_back.hand_over(response, kept)
            return response
        link = None
    return render(request, "account/way_back.html", {"owner": link and link.user}, status=200 if link else 404)


def _first_page(user: User) -> str:
    """Their one group's, unless a game waits for them, which the lobby shows first."""
    groups = list(user.memberships.filter(group__closed_at=None).values_list("group", flat=True)[:2])
    return reverse("group", args=groups) if len(groups) == 1 and not lists.awaiting(user) else reverse("home")


@require_POST
@for_players
def replace(request: PlayerRequest) -> HttpResponse:
    response = redirect("settings")
    if request.user.name_only:
        way_back.hand_over(response, way_back.replace(request.user))
    return response


@require_POST
@for_players
def saved(request: PlayerRequest) -> HttpResponse:
    response = redirect(page_of_the_button(request))
    response.delete_cookie(way_back.COOKIE, samesite="Lax")
    return response


@require_POST
@for_players
def answer_loan(request: PlayerRequest) -> HttpResponse:
    """An earlier login says whether it was its owner who used an organiser's link."""
    if "undo" in request.POST:
        way_back.undo(request, request.user)
        messages.success(request, _("That login has been ended, and its link no longer works."))
    elif last := way_back.undoable(request, request.user).last():
        request.session[way_back.OWNED_UP_TO] = last.pk
    return redirect(page_of_the_button(request))
