import re
from functools import partial

from allauth.account.adapter import get_adapter
from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.contrib.staticfiles.storage import staticfiles_storage
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from games.chat_apps import bulletins, group_chats
from games.chat_apps.models import Bot, GroupChat
from games.chat_apps.telegram import codes
from games.groups import access, queries
from games.profiles.views import log_in_as
from games.web.forms import refusals_on
from games.web.guards import PlayerRequest, for_players, not_while_limited
from games.web.idempotency import ShownOnce
from games.web.links import link_to

# WhatsApp has no way to escape its bold, italics and the like, so a mark that could open one gets an unseen neighbour.
OPENS_A_STYLE = re.compile(r"(?<![^\W_])[*_~`](?=\S)")


@for_players
def bulletin(request: PlayerRequest, group_id: int) -> HttpResponse:
    """The group's page posts here, and hands the answer to the share sheet. A browser that has none gets a page."""
    group = queries.visit(request.user, group_id).group
    url = link_to(request, reverse("group_invitation", args=[group.invite]))
    text = bulletins.to_share(group, request.user, url).text(escape=partial(OPENS_A_STYLE.sub, "\u2060\\g<0>\u2060"))
    if request.method != "POST":
        return render(request, "chat_apps/bulletin.html", {"group": group, "text": text})
    bulletins.note_shared(group)
    if request.get_preferred_type(["text/html", "application/json"]) != "application/json":
        return redirect("bulletin", group_id)
    steps = [
        {"place": step.place, "name": step.name, "figure": step.figure, **step.face._asdict()}
        for step in queries.steps(bulletins.top_of(group))
    ]
    picture = {"title": group.name_for(request.user), "season": str(group.seasons.latest()), "steps": steps}
    return JsonResponse({"text": text, "faces": staticfiles_storage.url("faces.svg"), **picture})


class WebhookForm(forms.Form):
    webhook = forms.CharField(
        label=gettext_lazy("The webhook’s address"),
        help_text=gettext_lazy("In Discord, open the channel’s settings, then Integrations, then Webhooks."),
        widget=forms.PasswordInput({"autocomplete": "off"}),  # so that it is never written back
    )


@sensitive_post_parameters()
@for_players
@not_while_limited
def chats(request: PlayerRequest, group_id: int) -> HttpResponse:
    group, form = access.organised_by(request.user, group_id), WebhookForm(request.POST or None)
    if (service := request.POST.get("disconnect")) in GroupChat.Service.values:
        group_chats.disconnect(request.user, group_id, str(service))
        return redirect("group_chats", group_id)
    if "telegram" in request.POST:
        return _to_telegram(
            request, codes.group_link_for(request.user, group_id), reverse("group_chats", args=[group_id])
        )
    if form.is_valid():
        with refusals_on(form), access.organising(request.user, group_id) as locked:
            group_chats.set_discord_webhook(request.user, locked, form.cleaned_data["webhook"])
            messages.success(request, _("Saved. A first post is on its way."))
            return redirect("group_chats", group_id)
    context = {"group": group, "form": form, "bot": Bot.current(), "chats": {c.service: c for c in group.chats.all()}}
    return render(request, "chat_apps/chats.html", context)


@for_players
@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def link(request: PlayerRequest) -> HttpResponse:
    """It is a way in, so it takes the proof that any other does."""
    if request.method != "POST":
        return redirect("settings")
    url = codes.link_for(request.user, is_a_way_in=True)
    get_adapter().send_notification_mail("telegram_asked_for", request.user)
    return _to_telegram(request, url, reverse("settings"))


def _to_telegram(request: HttpRequest, url: str, back: str) -> HttpResponse:
    """By a page that moves on at once, since the content security policy lets no form lead to another site."""
    return ShownOnce(render(request, "chat_apps/to_telegram.html", {"url": url, "back": back}).content)


@require_POST
@for_players
def unlink(request: PlayerRequest) -> HttpResponse:
    codes.unlink(request.user)
    return redirect("settings")


@never_cache
def log_in(request: HttpRequest, secret: str) -> HttpResponse:
    code = codes.find(secret).filter(purpose=codes.Purpose.LOGIN, user__telegram_links__is_a_way_in=True).first()
    if code is None:
        return render(request, "chat_apps/dead_link.html", status=404)
    return log_in_as(request, code.user, spend=lambda: codes.spend(code))
