"""The pages under Settings, and the login link of an account that has only a name."""

from collections.abc import AsyncIterator, Callable, Iterator

from allauth.account.adapter import get_adapter
from allauth.account.decorators import reauthentication_required
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from asgiref.sync import sync_to_async
from django.contrib import auth, messages
from django.core.handlers.asgi import ASGIRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.accounts import faces, logins
from games.accounts.logins import recheck_sockets
from games.accounts.models import Token, User
from games.accounts.sanctions import ban_message
from games.infra.threads import release_connection
from games.notifications import push
from games.profiles import export, services
from games.profiles.closing import close_account
from games.profiles.forms import ClosingForm, FaceForm, NameForm, SettingsForm, TokenForm
from games.profiles.notice_switches import NoticesForm
from games.tables.queries import awaiting
from games.web.forms import posted, refusals_on
from games.web.guards import PlayerRequest, for_players, page_of_the_button
from games.web.idempotency import ShownOnce
from games.web.links import local_path

MAX_TOKENS = 20


@for_players
def preferences(request: PlayerRequest) -> HttpResponse:
    sent, user = posted(request), User.objects.get(pk=request.user.pk)
    form, notices = SettingsForm(sent, instance=user), NoticesForm(sent, user)
    if form.is_valid() and notices.is_valid():
        form.store()
        notices.store()
        messages.success(request, _("Saved."))
        return redirect("settings")
    context = {
        "form": form,
        "notices": notices,
        "others": request.user.blocked.all(),
        "push_key": push.public_key(),
        "push_refused": request.user.subscriptions.filter(refused=True).exists(),
        "verified": request.user.verified_email(),
        "days_left": request.user.vacation_days_left(),
    }
    return render(request, "profiles/settings.html", context)


@require_POST
@for_players
def vacation(request: PlayerRequest) -> HttpResponse:
    if "end" in request.POST:
        services.end_vacation(request.user)
    else:
        days = request.POST.get("days", "")
        services.take_vacation(request.user, int(days) if days.isdecimal() and len(days) < 4 else 0)
    return redirect(f"{reverse('settings')}#vacation")


@require_POST
@for_players
def set_size(request: PlayerRequest) -> HttpResponse:
    services.set_large_print(request.user, on=request.POST.get("large") == "on")
    return redirect(local_path(request.POST.get("next", "")) or "settings")


@for_players
def rename(request: PlayerRequest) -> HttpResponse:
    form = NameForm(
        posted(request),
        initial={"name": "" if request.user.must_rename else request.user.username},
    )
    if form.is_valid():
        with refusals_on(form):
            services.rename(request.user, form.cleaned_data["name"])
            messages.success(request, gettext_lazy("You are now %(name)s.") % {"name": request.user.username})
            return redirect(local_path(request.GET.get("next", "")) or "settings")
    return render(request, "profiles/rename.html", {"form": form})


@for_players
def choose_face(request: PlayerRequest) -> HttpResponse:
    form = FaceForm(posted(request), initial=request.user.face._asdict())
    if form.is_valid():
        services.choose_face(request.user, faces.Face(**form.cleaned_data))
        return redirect("profile", request.user.pk)
    return render(request, "profiles/face.html", {"form": form})


@require_POST
@for_players
def block(request: PlayerRequest, user_id: int) -> HttpResponse:
    other = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=user_id)
    (services.unblock if "undo" in request.POST else services.block)(request.user, other)
    return redirect(page_of_the_button(request))


@require_POST
@for_players
def dismiss_banner(request: PlayerRequest, banner_id: int) -> HttpResponse:
    request.user.banners.filter(pk=banner_id).delete()
    return redirect(page_of_the_button(request))


@for_players
@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def tokens(request: PlayerRequest) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        if request.user.tokens.count() < MAX_TOKENS:
            form, secret = TokenForm(), Token.issue(request.user, form.cleaned_data["name"])
            get_adapter().send_notification_mail("token_made", request.user)
        else:
            form.add_error(None, _("You have %(most)s tokens. Revoke one first.") % {"most": MAX_TOKENS})
    page = render(
        request, "profiles/tokens.html", {"form": form, "secret": secret, "tokens": request.user.tokens.all()}
    )
    return ShownOnce(page.content) if secret else page


@require_POST
@for_players
def revoke_token(request: PlayerRequest, token_id: int) -> HttpResponse:
    request.user.tokens.filter(pk=token_id).delete()
    recheck_sockets(request.user.pk)
    return redirect("tokens")


@for_players
def download(request: PlayerRequest) -> HttpResponseBase:
    pieces = export.as_json(request.user)
    headers = {"Content-Disposition": 'attachment; filename="uno-account.json"', "Content-Type": "application/json"}
    if not isinstance(request, ASGIRequest):
        return HttpResponse(pieces, headers=headers)
    # Django 5.2 would gzip each piece by itself, and a browser keeps only the first.
    return StreamingHttpResponse(_one_by_one(pieces), headers=headers | {"Content-Encoding": "identity"})


async def _one_by_one(pieces: Iterator[str]) -> AsyncIterator[str]:
    """Under ASGI, Django reads a plain iterator to its end before it sends any of it."""

    def next_piece() -> str:
        piece = next(pieces, "")
        release_connection()
        return piece

    while piece := await sync_to_async(next_piece)():
        yield piece


@for_players
@reauthentication_required(enabled=lambda request: not request.user.has_usable_password())  # type: ignore[untyped-decorator]
def close(request: PlayerRequest) -> HttpResponse:
    """Where there is a password, the form itself asks for it."""
    form = ClosingForm(posted(request), request.user)
    if form.is_valid():
        close_account(request.user)
        auth.logout(request)
        messages.success(request, _("Your account is closed."))
        return redirect("home")
    return render(request, "profiles/close.html", {"form": form})


@never_cache
def log_in_by_link(request: HttpRequest, secret: str) -> HttpResponse:
    return log_in_as(request, logins.owner_of_link(secret))


def log_in_as(request: HttpRequest, owner: User | None, spend: Callable[[], bool] = lambda: True) -> HttpResponse:
    """The page of a login link. A GET changes nothing, since a chat app opens every link to draw its preview."""
    if owner and owner == request.user:
        return redirect(_first_page(owner))
    if owner and owner.is_banned:
        messages.error(request, ban_message(owner))
        return redirect("account_inactive")
    if owner and request.method == "POST":
        if too_many := ratelimit.consume_or_429(request, action="login"):
            return too_many  # type: ignore[no-any-return]
        if not spend():
            return redirect(request.path)
        if request.user.is_authenticated:
            get_adapter(request).logout(request)
        return perform_login(request, owner, redirect_url=_first_page(owner))  # type: ignore[no-any-return]
    return render(request, "profiles/login_link.html", {"owner": owner}, status=200 if owner else 404)


def _first_page(user: User) -> str:
    """Their one group's, unless a game waits for them, which the lobby shows first."""
    groups = list(user.memberships.filter(group__closed_at=None).values_list("group", flat=True)[:2])
    return reverse("group", args=groups) if len(groups) == 1 and not awaiting(user) else reverse("home")


@for_players
def replace_login_link(request: PlayerRequest) -> HttpResponse:
    """Whoever used the old link is put out with it."""
    if request.user.name_only and request.method != "POST":
        return render(request, "profiles/replace_login_link.html")
    response = redirect("settings")
    if request.user.name_only:
        with transaction.atomic():
            logins.hand_over_link(response, logins.start_afresh(request.user))
            # Whoever had the old link may have said yes to one of these.
            request.user.login_requests.filter(used_at=None).update(refused=True)
        logins.stay_logged_in(request)
        messages.success(request, _("Done. The old link no longer works, and every other browser is logged out."))
    return response


@require_POST
@for_players
def login_link_saved(request: PlayerRequest) -> HttpResponse:
    response = redirect(page_of_the_button(request))
    response.delete_cookie(logins.LINK_COOKIE, samesite="Lax")
    return response
