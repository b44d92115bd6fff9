"""The pages of asking to be let back in, and of answering."""

from typing import Any

from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.accounts import logins
from games.engine.refusals import Refused
from games.groups import access
from games.groups.models import Group, LoginRequest
from games.groups.services import login_requests
from games.web.guards import PlayerRequest, explains_refusals, for_players, page_of_the_button
from games.web.links import link_to

ASKED = "login_request"  # in the session of whoever asks


def waiting_in(request: HttpRequest) -> LoginRequest | None:
    return (
        login_requests.still_waiting().filter(pk=request.session[ASKED]).first() if ASKED in request.session else None
    )


@receiver(user_logged_in)
def _withdraw_the_request(request: HttpRequest, **_signal: Any) -> None:
    """This browser has found another way in, so nobody need be asked any more."""
    if asked := waiting_in(request):
        asked.delete()


@require_POST
@explains_refusals
def ask(request: HttpRequest, invite: str) -> HttpResponse:
    return ask_in(request, access.by_invite(invite))


def ask_in(request: HttpRequest, group: Group) -> HttpResponse:
    """Its address is that of the link which led to the group, and then `ask/`."""
    if too_many := ratelimit.consume_or_429(request, action="signup"):
        return too_many  # type: ignore[no-any-return]
    try:
        request.session[ASKED] = login_requests.ask(group, request.POST.get("name", "")).pk
    except Refused as refused:
        messages.error(request, refused.message)
        return redirect(request.path.removesuffix("ask/"))
    return redirect("asking")


@never_cache
def wait(request: HttpRequest) -> HttpResponse:
    """Its address holds no link of the group's, which may be replaced meanwhile."""
    if request.user.is_authenticated:
        return redirect("home")
    asked = waiting_in(request)
    if asked is None:
        was_refused = LoginRequest.objects.filter(pk=request.session.get(ASKED, 0), refused=True).exists()
        return render(request, "groups/asking.html", {"was_refused": was_refused})
    group = asked.group
    if "give_up" in request.POST:
        asked.delete()
        return redirect("home")
    if request.method == "POST" and (used := login_requests.use(asked)):
        user, secret = used
        response: HttpResponse = perform_login(request, user, redirect_url=group.get_absolute_url())
        logins.hand_over_link(response, secret)
        return response
    about = {"name": asked.user, "code": asked.code, "link": link_to(request, group.get_absolute_url())}
    context = {
        "asked": asked,
        "obstacle": login_requests.obstacle(group, asked.user),
        "is_granted": login_requests.is_granted(asked),
        "members_can": login_requests.are_enough(login_requests.who_may_vouch(group, asked.user)),
        "message": _("It is me, %(name)s. Please let me back in to UNO, with the code %(code)s: %(link)s") % about,
    }
    return render(request, "groups/asking.html", context)


@require_POST
@for_players
def answer(request: PlayerRequest, group_id: int) -> HttpResponse:
    if "refuse" in request.POST:
        login_requests.refuse(request.user, group_id)
        messages.success(request, _("They are refused."))
    elif login_requests.let_in(request.user, group_id, request.POST.get("name", ""), request.POST.get("code", "")):
        messages.success(request, _("Done. They can now go in, on the page that shows the code."))
    else:
        messages.success(request, _("Thank you. It takes two members, one of them an organiser."))
    return redirect(page_of_the_button(request))
