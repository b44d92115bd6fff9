from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.engine.refusals import Refused, TooFast
from games.screens import services
from games.screens.forms import PairingForm
from games.screens.models import Pairing, Screen
from games.tables.queries import game_to_watch
from games.tables.views import card_words
from games.web import rate_limits
from games.web.forms import posted, refusals_on
from games.web.guards import PlayerRequest, for_players
from games.web.links import link_for_phones
from games.web.sockets import SCREEN_COOKIE


@require_safe
@never_cache
def tv(request: HttpRequest) -> HttpResponse:
    """It makes no use of a login that the browser may have. Its socket brings all that it shows."""
    secret, address = request.COOKIES.get(SCREEN_COOKIE, ""), link_for_phones(request, "")
    if (screen := services.screen_of(secret)) is None:
        try:
            rate_limits.check_address(request, rate_limits.TVS)
        except TooFast:
            return rate_limits.too_many_requests(request)
        secret = services.new_screen(address)
    elif screen.address != address:
        Screen.objects.filter(pk=screen.pk).update(address=address)
    response = render(request, "screens/tv.html", {"boot": card_words()})
    lasts = services.FORGOTTEN_AFTER + services.A_PAIRING_LASTS
    response.set_cookie(
        SCREEN_COOKIE, secret, lasts, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax"
    )
    return response


@for_players
def pair(request: PlayerRequest) -> HttpResponse:
    form = PairingForm(posted(request), request.user, request.GET)
    if form.is_valid():
        with refusals_on(form), rate_limits.guessing(request):
            pairing = services.pair(request.user, form.cleaned_data["code"], **form.subject())
            messages.success(request, _("The TV is paired. For just a large hand, open a table’s menu."))
            return redirect(_page_after(pairing))
    context = {
        "form": form,
        "pairings": services.endable_by(request.user),
        "address": link_for_phones(request, reverse("tv")),
    }
    return render(request, "screens/pair.html", context)


def _page_after(pairing: Pairing) -> Any:
    if pairing.game or pairing.member is None:
        return pairing.game
    tonight = pairing.member.group.tournaments.filter(ended_at=None).last()
    return f"{tonight.get_absolute_url()}?onward=1" if tonight else pairing.member.group


@require_POST
@for_players
def unpair(request: PlayerRequest, pairing_id: int) -> HttpResponse:
    """One that has ended meanwhile is as they wanted it."""
    with suppress(Refused):
        services.unpair(request.user, pairing_id)
    return redirect("pair_tv")


@for_players
def on_tv(request: PlayerRequest, game_id: int) -> HttpResponse:
    """For the table's page, which can then show only the hand."""
    return JsonResponse({"on_tv": services.is_on_tv(game_to_watch(request.user, game_id))})
