"""Every route, tried by each kind of person against a private, finished game. A new route needs an entry."""

import re
from contextlib import suppress

import pytest
from django.contrib.auth.models import Group
from django.db import transaction
from django.test import Client
from django.urls import get_resolver
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from games.actions import uptime
from games.models import AuditEntry, Game, Message, Report
from games.notices.mail import UNSUBSCRIBING
from games.urls import socket_patterns
from tests.release.surface import routes
from tests.support import rigging
from unosite.accounts.models import User

EVERYONE = {"visitor", "stranger", "player", "banned", "moderator"}
USERS = {"stranger", "player", "moderator"}
PLAYER = {"player"}  # who is also the host
MODERATOR = {"moderator"}
NOBODY = set()  # of these five: most are a superuser's


def under(prefix, who, *paths):
    return {prefix + path: who for path in paths}


def model_admin(model, *, viewers, moderated=False):
    routes = under(f"admin/{model}/", viewers, "", "<object_id>/", "<object_id>/change/", "<object_id>/history/")
    routes |= under(f"admin/{model}/", NOBODY, "add/", "<object_id>/delete/")
    return routes | ({f"admin/{model}/<object_id>/moderate/": MODERATOR} if moderated else {})


WHO_MAY = {
    **under("", EVERYONE, "", "rules/", "cards.svg", "catalog.js", "manifest.json", "service-worker.js", "healthz"),
    **under("", EVERYONE, "language/", "join/<invite>/", "u/<token>/", "api/v1/openapi.json", "api/v1/docs"),
    **under("", USERS, "history/", "block/<user_id>/", "advisories/<advisory_id>/", "api/v1/games"),
    **under(
        "settings/", USERS, "", "vacation/", "push/", "tokens/", "tokens/<token_id>/revoke/", "data.json", "close/"
    ),
    **under("", USERS, "leaderboard/", "players/<user_id>/", "players/<user_id>/history/"),
    **under("games/", USERS, "new/", "next/", "against-bots/"),
    **under("games/<game_id>/", PLAYER, "", "record.json", "join/", "leave/", "bots/", "remove/", "start/"),
    **under("games/<game_id>/", PLAYER, "cancel/", "rematch/", "invite/", "pause/", "resume/", "more-time/"),
    **under("games/<game_id>/", PLAYER, "report/", "report/<number>/", "match/", "chat/<before>/"),
    "games/<game_id>/playback/<after>/": PLAYER,
    **under("api/v1/games/<id>", PLAYER, "/plan", "/playback"),
    "games/<game_id>/decline/": PLAYER,  # who is led back to the table; it is for a guest who is invited
    **under("api/v1/games/<id>", PLAYER, "", "/join", "/bots", "/start", "/moves", "/chat", "/orders", "/back"),
    **under("api/v1/games/<id>", PLAYER, "/reflex", "/record", "/events", "/leave", "/remove", "/cancel", "/rematch"),
    **under("api/v1/games/<id>", PLAYER, "/invite", "/invitations", "/pause", "/resume", "/more-time", "/report"),
    "api/v1/games/<id>/decline": NOBODY,
    **under("api/v1/", USERS, "lobby", "links/<invite>", "invitations", "history", "players/<name>", "leaderboard"),
    **under("api/v1/me", USERS, "", "/vacation", "/blocked/<name>"),
    **under("", NOBODY, "metrics"),  # only with its own token
    "readyz": EVERYONE,
    **under("api/", NOBODY, "", "v1/"),
    **under(
        "accounts/", EVERYONE, "login/", "logout/", "inactive/", "signup/", "confirm-email/", "confirm-email/<key>/"
    ),
    **under("accounts/password/reset/", EVERYONE, "", "done/", "key/done/", "key/<uidb36>-<key>/"),
    **under("accounts/", USERS, "email/", "password/change/", "password/set/", "sessions/", "reauthenticate/"),
    **under("accounts/", USERS, "2fa/", "2fa/totp/activate/", "2fa/recovery-codes/generate/"),
    **under("accounts/", USERS, "reauthenticate/code/", "2fa/reauthenticate/"),
    # Steps of a login that is under way. They send a user home, and anyone else to log in.
    **under("accounts/", USERS, "login/code/confirm/", "reauthenticate/code/confirm/", "2fa/authenticate/"),
    # These need a second factor to be set up.
    **under("accounts/", NOBODY, "2fa/totp/deactivate/"),
    **under("accounts/2fa/recovery-codes/", NOBODY, "", "download/"),
    **under("admin/", MODERATOR, "", "login/", "logout/", "password_change/", "password_change/done/", "jsi18n/"),
    **under("admin/", MODERATOR, "<app_label>/"),
    **under("admin/", NOBODY, "autocomplete/", "r/<content_type_id>/<object_id>/", "<url>"),
    **model_admin("games/game", viewers=MODERATOR, moderated=True),
    **model_admin("games/message", viewers=MODERATOR, moderated=True),
    **model_admin("games/report", viewers=MODERATOR, moderated=True),
    **model_admin("games/auditentry", viewers=MODERATOR),
    **model_admin("accounts/user", viewers=MODERATOR, moderated=True),
    "admin/accounts/user/<id>/password/": NOBODY,
    **model_admin("auth/group", viewers=NOBODY),
    **model_admin("account/emailaddress", viewers=NOBODY),
    **model_admin("mfa/authenticator", viewers=NOBODY),
}
SOCKETS = {
    "ws/games/<game_id>/": PLAYER,
    "ws/games/<game_id>/page/": PLAYER,
    "ws/me/": USERS,
    "<rest>": NOBODY,
    "": NOBODY,
}


def test_every_route_has_an_entry():
    assert set(routes(get_resolver().url_patterns)) == set(WHO_MAY)
    assert set(routes(socket_patterns)) == set(SOCKETS)


def is_let_in(browser, token, path):
    """By GET, or by the method that it takes. Whatever it changes is rolled back."""
    headers = {"Authorization": f"Bearer {token}"} if path.startswith("/api/") else {}
    with transaction.atomic():
        answer = browser.get(path, headers=headers)
        if answer.status_code == 405:
            body = {"do": "draw", "text": "hi", "level": "easy", "name": "Caio", "reason": "Hm", "days": 1, "moves": []}
            send = browser.put if "PUT" in answer["Allow"] else browser.post
            answer = send(path, body, *["application/json"] * bool(headers), headers=headers)
        # The admin sends some addresses on to others before it checks anything.
        while answer.status_code == 302 and re.match(r"/admin/(?!login)", answer.url):
            answer = browser.get(answer.url)
        transaction.set_rollback(True)
    assert answer.status_code < 500, path
    return answer.status_code not in (401, 403, 404) and "/login/" not in answer.get("Location", "")


@pytest.mark.django_db
@pytest.mark.parametrize("who", sorted(EVERYONE))
def test_each_route_lets_in_exactly_those_who_may(mod, ana, bia, caio, zeca, who):
    zeca.game_id = ana.open_table(bia, public=False)["id"]
    ana.post("start")
    ana.post("chat", text="gg")
    bia.move("resign")
    ana.press("report", reason="Hm")
    rigging.ban("Bia", by="Mod")
    game, other = Game.objects.get(), User.named("Caio")
    objects = {"game": game, "message": Message.objects.get(), "report": Report.objects.get(), "user": other}
    objects |= {"auditentry": AuditEntry.objects.get(), "group": Group.objects.get()}
    rigging.verify_email("Caio")
    uptime.note_worker()
    objects["emailaddress"] = other.emailaddress_set.get()
    objects["authenticator"] = other.authenticator_set.create(type="totp", data={})
    values = {"game_id": game.pk, "id": game.pk, "invite": game.invite, "number": objects["message"].number}
    values |= {"user_id": other.pk, "token": UNSUBSCRIBING.sign(f"{other.pk}-turn"), "app_label": "games"}
    values["name"] = "Caio"

    person = {"stranger": zeca, "player": ana, "banned": bia, "moderator": mod}.get(who)
    browser = Client()
    wrong = []
    for route, allowed in WHO_MAY.items():
        values["object_id"] = next((found.pk for name, found in objects.items() if f"/{name}/" in route), 1)
        path = "/" + re.sub(r"<(\w+)>", lambda name: str(values.get(name[1], 1)), route)
        browser.cookies.clear()
        if person:
            browser.cookies["sessionid"] = person.cookie
        if is_let_in(browser, person.token if person else "", path) != (who in allowed):
            wrong.append(route)
    assert not wrong, " ".join(wrong)


def test_each_socket_lets_in_exactly_those_who_may(small_site):
    people = dict(zip(["player", "banned", "stranger", "moderator"], small_site.players(*"ABZM"), strict=True))
    game_id = small_site.table([people["player"], people["banned"]], "red-1 red-2", "red-3 red-4", public=False)
    small_site.inside(rigging.make_moderator, people["moderator"].name)
    small_site.inside(rigging.ban, people["banned"].name, by=people["moderator"].name)
    for route, allowed in SOCKETS.items():
        path = route.replace("<game_id>", str(game_id)).replace("<rest>", "ws/other/")
        for kind in ("token", "cookie"):
            let_in = set()
            for who in EVERYONE:
                with suppress(InvalidStatus), connect_as(people.get(who), kind, small_site.url, path):
                    let_in.add(who)
            assert let_in == allowed, (route, kind)


def connect_as(person, kind, url, path):
    headers = {"Origin": url}
    if person:
        headers |= (
            {"Authorization": f"Bearer {person.token}"} if kind == "token" else {"Cookie": f"sessionid={person.cookie}"}
        )
    return connect(f"{url.replace('http', 'ws')}/{path}", additional_headers=headers, proxy=None)
