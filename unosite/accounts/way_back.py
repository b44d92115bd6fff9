"""How an account that has only a name gets back in, when its browser has forgotten the login.

The owner's own link works again and again. One that an organiser lends works once, and then turns into a link of the
owner's own. The organiser may have used it themselves, so for a week its logins are limited, and an earlier login
can undo it. The owner's older link works through that week, as it makes such a login.
"""

from datetime import datetime, timedelta

from allauth.usersessions.models import UserSession
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from unosite.accounts.models import User, WayBack
from unosite.accounts.sockets import recheck_sockets

LIMITED_FOR = timedelta(days=7)
LENT_FOR = timedelta(days=3)
# The database has only the hash, so the browser holds a new link until its owner says that it is saved.
COOKIE = "way_back"
CAME_BY, LIMITED_UNTIL = "way_back", "limited_until"  # in the session of a login that a lent link made
OWNED_UP_TO = "own_loans"  # in that of an earlier one: the last lent link that it has said was its owner's

loan_used = Signal()  # sent with `link`, in the transaction


@transaction.atomic
def replace(user: User) -> str:
    """From now on only the new one works."""
    user.locked()
    _end(user, user.ways_back.all())
    return WayBack(user=user).renew()


def lend(user: User, lender: User) -> tuple[WayBack, str]:
    user.ways_back.filter(used_at=None).exclude(lender="").delete()
    link = WayBack(user=user, lender=lender.username)
    return link, link.renew()


def find(secret: str, *, lock: bool = False) -> WayBack | None:
    links = WayBack.with_secret(secret)
    link, now = (links.select_for_update() if lock else links).first(), timezone.now()
    if link is None or not (link.user.name_only and link.user.is_active):
        return None
    if link.lender and link.used_at is None:
        lender = User.named(link.lender)
        if link.created_at < now - LENT_FOR or lender is None or lender.is_banned or not lender.is_active:
            return None
    return None if link.user.ways_back.filter(pk__gt=link.pk, used_at__lt=now - LIMITED_FOR).exists() else link


@transaction.atomic
def use(secret: str) -> tuple[WayBack, str] | None:
    """The link, and the secret that it has from now on."""
    link = find(secret, lock=True)
    if link and link.lender and link.used_at is None:
        link.used_at = timezone.now()
        secret = link.renew()
        loan_used.send(WayBack, link=link)
    return (link, secret) if link else None


def mark_login(request: HttpRequest, link: WayBack) -> None:
    if link.used_at:
        request.session[CAME_BY] = link.pk
        request.session[LIMITED_UNTIL] = (link.used_at + LIMITED_FOR).isoformat()


def limited_until(request: HttpRequest) -> datetime | None:
    stored = request.session.get(LIMITED_UNTIL)
    return until if stored and (until := datetime.fromisoformat(stored)) > timezone.now() else None


def refusal_if_limited(request: HttpRequest) -> HttpResponse | None:
    if until := limited_until(request):
        return render(request, "account/limited.html", {"until": until}, status=403)
    return None


def undoable(request: HttpRequest, user: User) -> QuerySet[WayBack]:
    """The lent links that were used in the last week, and after the one that made this login."""
    recent = user.ways_back.filter(used_at__gt=timezone.now() - LIMITED_FOR)
    return recent.filter(pk__gt=max(request.session.get(key, 0) for key in (CAME_BY, OWNED_UP_TO))).order_by("pk")


@transaction.atomic
def undo(request: HttpRequest, user: User) -> None:
    _end(user, undoable(request, user))


def outgrow(user: User) -> None:
    """For an account that has gained a password or a confirmed email."""
    if User.objects.filter(pk=user.pk, name_only=True).update(name_only=False):
        user.name_only = False
        _end(user, user.ways_back.all())


def _end(user: User, links: QuerySet[WayBack]) -> None:
    """The logins that are still limited go with their links, and so does any device that they may have added."""
    doubted = set(links.filter(used_at__gt=timezone.now() - LIMITED_FOR).values_list("pk", flat=True))
    links.delete()
    if not doubted:
        return
    logins = UserSession.objects.filter(user=user)
    for session in Session.objects.filter(pk__in=logins.values("session_key")):
        if session.get_decoded().get(CAME_BY) in doubted:
            logins.filter(session_key=session.pk).delete()
            session.delete()
    user.subscriptions.all().delete()
    recheck_sockets(user.pk)


def hand_over(response: HttpResponseBase, secret: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, secret, settings.SESSION_COOKIE_AGE, secure=secure, httponly=True, samesite="Lax")


def unsaved(request: HttpRequest, user: User) -> str | None:
    """The secret that this browser holds, if it is the user's and still good."""
    secret = request.COOKIES.get(COOKIE)
    link = find(secret) if secret else None
    return secret if link and link.user == user else None
