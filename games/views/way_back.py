"""The pages of the link that logs in an account which has only a name."""

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.reads import lists
from games.views.guards import PlayerRequest, for_players, page_of_the_button
from unosite.accounts import recovery, way_back
from unosite.accounts.models import User
from unosite.accounts.words import ban_message


@never_cache
def come_back(request: HttpRequest, secret: str) -> HttpResponse:
    """A GET changes nothing, since a chat app opens every link to draw its preview."""
    owner = way_back.owner_of(secret)
    if owner and owner == request.user:
        return redirect(_first_page(owner))
    if owner and owner.is_banned:
        messages.error(request, ban_message(owner))
        return redirect("account_inactive")
    if owner and request.method == "POST":
        if too_many := ratelimit.consume_or_429(request, action="login"):
            return too_many  # type: ignore[no-any-return]
        if request.user.is_authenticated:
            get_adapter(request).logout(request)
        return perform_login(request, owner, redirect_url=_first_page(owner))  # type: ignore[no-any-return]
    return render(request, "account/way_back.html", {"owner": owner}, status=200 if owner else 404)


def _first_page(user: User) -> str:
    """Their one group's, unless a game waits for them, which the lobby shows first."""
    groups = list(user.memberships.filter(group__closed_at=None).values_list("group", flat=True)[:2])
    return reverse("group", args=groups) if len(groups) == 1 and not lists.awaiting(user) else reverse("home")


@for_players
def replace(request: PlayerRequest) -> HttpResponse:
    """Whoever used the old link is put out with it."""
    if request.user.name_only and request.method != "POST":
        return render(request, "account/replace_way_back.html")
    response = redirect("settings")
    if request.user.name_only:
        with transaction.atomic():
            way_back.hand_over(response, recovery.start_afresh(request.user))
            # Whoever had the old link may have said yes to one of these.
            request.user.login_requests.filter(used_at=None).update(refused=True)
        recovery.stay_logged_in(request)
        messages.success(request, _("Done. The old link no longer works, and every other browser is logged out."))
    return response


@require_POST
@for_players
def saved(request: PlayerRequest) -> HttpResponse:
    response = redirect(page_of_the_button(request))
    response.delete_cookie(way_back.COOKIE, samesite="Lax")
    return response
