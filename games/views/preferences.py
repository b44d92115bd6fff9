"""A player's settings: where and when they are, how they are told, and their vacation."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from games.actions import attendance
from games.models import Notice
from games.notices.mail import UNSUBSCRIBING
from games.views.guards import PlayerRequest, for_players
from unosite.accounts import subscriptions
from unosite.accounts.forms import PreferencesForm
from unosite.accounts.models import User

SWITCHES = [f"{channel}.{kind}" for kind in Notice.Kind for channel in Notice.Channel]


class SettingsForm(PreferencesForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.kinds = [kind for kind in Notice.Kind if kind != Notice.Kind.REPORT or self.instance.moderates]
        for kind in self.kinds:
            for channel in Notice.Channel:
                self.fields[f"{channel}.{kind}"] = forms.BooleanField(
                    required=False,
                    initial=f"{channel}.{kind}" not in self.instance.notices_off,
                    widget=forms.CheckboxInput({"aria-label": f"{channel.label}: {kind.label}"}),
                )

    def notices(self) -> list[tuple[object, list[forms.BoundField]]]:
        return [(kind.label, [self[f"{channel}.{kind}"] for channel in Notice.Channel]) for kind in self.kinds]

    def store(self) -> None:
        """Only its own columns: the row also holds the presence and the vacation, which others write."""
        was_off = self.instance.notices_off
        self.instance.notices_off = [each for each in SWITCHES if not self.cleaned_data.get(each, each not in was_off)]
        self.instance.save(update_fields=[*self.Meta.fields, "notices_off"])


@for_players
def preferences(request: PlayerRequest) -> HttpResponse:
    form = SettingsForm(
        request.POST if request.method == "POST" else None, instance=User.objects.get(pk=request.user.pk)
    )
    if form.is_valid():
        form.store()
        messages.success(request, _("Saved."))
        return redirect("settings")
    context = {
        "form": form,
        "others": request.user.blocked.all(),
        "push_key": subscriptions.public_key(),
        "push_refused": request.user.subscriptions.filter(refused=True).exists(),
        "verified": request.user.verified_email(),
        "days_left": request.user.vacation_days_left(),
    }
    return render(request, "games/settings.html", context)


@require_POST
@for_players
def vacation(request: PlayerRequest) -> HttpResponse:
    if "end" in request.POST:
        attendance.end_vacation(request.user)
    else:
        days = request.POST.get("days", "")
        attendance.take_vacation(request.user, int(days) if days.isdecimal() and len(days) < 4 else 0)
    return redirect("settings")


@csrf_exempt  # RFC 8058: a mail provider posts here with no cookie, and the signed link is the proof
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    try:
        user_id, kind = UNSUBSCRIBING.unsign(token).split("-")
    except signing.BadSignature:
        raise Http404 from None
    user = get_object_or_404(User, pk=user_id)
    switch, all_mail = f"{Notice.Channel.EMAIL}.{kind}", [f"{Notice.Channel.EMAIL}.{each}" for each in Notice.Kind]
    # A GET changes nothing, since mail scanners open every link.
    if request.method == "POST":
        stopped = all_mail if "all" in request.POST else [switch]
        user.notices_off = list(dict.fromkeys([*user.notices_off, *stopped]))
        user.save(update_fields=["notices_off"])
    done = {"done": switch in user.notices_off, "all_done": set(all_mail) <= set(user.notices_off)}
    return render(request, "games/unsubscribe.html", {"kind": Notice.Kind(kind).label, **done})
