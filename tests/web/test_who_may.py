"""Every route, tried by each kind of person against a group's finished game. A new route needs an entry."""

import re
from collections import defaultdict
from contextlib import suppress

import pytest
from django.contrib.auth.models import Group
from django.db import transaction
from django.test import Client
from django.urls import get_resolver
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from games.accounts import logins, new_names
from games.accounts.models import User
from games.models import AuditEntry, Game, Message, Report
from games.notifications.email import UNSUBSCRIBING
from games.solo.models import Puzzle
from games.tables import outages
from games.tournaments.access import code_of
from games.tournaments.models import Tournament
from games.urls import socket_patterns
from tests.release.surface import routes
from tests.support import rigging, solo
from tests.support.groups import Circle
from tests.support.tournaments import Cup

EVERYONE = {"visitor", "stranger", "member", "player", "banned", "moderator"}
USERS = {"stranger", "member", "player", "moderator"}
MEMBERS = {"member", "player"}  # of the group, of whom the first has not played
PLAYER = ORGANISER = {"player"}  # who is also the host
MODERATOR = {"moderator"}
NOBODY = set()  # of these six: most are a superuser's


def under(prefix, who, *paths):
    return {prefix + path: who for path in paths}


def model_admin(model, *, viewers, moderated=False):
    routes = under(f"admin/{model}/", viewers, "", "<object_id>/", "<object_id>/change/", "<object_id>/history/")
    routes |= under(f"admin/{model}/", NOBODY, "add/", "<object_id>/delete/")
    return routes | ({f"admin/{model}/<object_id>/moderate/": MODERATOR} if moderated else {})


WHO_MAY = {
    **under("", EVERYONE, "", "rules/", "cards.svg", "catalog.js", "manifest.json", "service-worker.js", "healthz"),
    **under("", EVERYONE, "language/", "join/<invite>/", "u/<token>/", "api/v1/openapi.json", "api/v1/docs"),
    **under("", USERS, "history/", "block/<user_id>/", "advisories/<banner_id>/", "api/v1/games"),
    **under(
        "settings/", USERS, "", "vacation/", "push/", "tokens/", "tokens/<token_id>/revoke/", "data.json", "close/"
    ),
    **under("", USERS, "leaderboard/", "players/<user_id>/", "players/<user_id>/history/"),
    **under("settings/", USERS, "name/", "face/", "size/", "way-back/new/", "way-back/saved/"),
    **under("", EVERYONE, "back/<secret>/", "games/against-bots/", "games/lesson/", "groups/join/<invite>/"),
    **under("", EVERYONE, "games/with-friends/", "groups/join/<invite>/ask/", "groups/asking/", "accounts/login/code/"),
    **under("", MEMBERS, "groups/<group_id>/let-in/", "api/v1/groups/<id>/let-in", "api/v1/groups/<id>/keep-out"),
    **under(
        "", USERS, "games/new/", "games/next/", "groups/", "groups/new/", "api/v1/groups", "api/v1/group-links/<invite>"
    ),
    **under("groups/<group_id>/", MEMBERS, "", "games/", "members/", "calendar.ics", "in/", "leave/", "report/"),
    **under("", USERS, "games/play-now/", "api/v1/lesson", "api/v1/me/preferences", "api/v1/play-now"),
    **under("", MEMBERS, "groups/<group_id>/games/<game_id>/climb/", "api/v1/groups/<id>/games/<game>/climb"),
    **under("", MEMBERS, "games/<game_id>/result/", "api/v1/games/<id>/result"),
    **under("games/<game_id>/", PLAYER, "start-with-bots/", "leave-for-bots/"),
    "api/v1/games/<id>/start-with-bots": PLAYER,
    **under("games/<game_id>/", PLAYER, "seat/", "draw-seats/", "fill-teams/"),
    **under("api/v1/games/<id>", PLAYER, "/seat", "/draw-seats", "/fill-teams"),
    "accounts/sessions/<login_id>/end/": USERS,  # each only their own
    **under("groups/<group_id>/seasons/<number>/", MEMBERS, "", "standings.csv"),
    **under("groups/<group_id>/", ORGANISER, "deal/", "time/", "settings/", "link/", "close/", "seasons/<number>/end/"),
    **under("api/v1/groups/<id>", MEMBERS, "", "/join", "/leave", "/games", "/seasons/<number>", "/report"),
    **under("api/v1/groups/<id>", ORGANISER, "/remove", "/readmit", "/settings", "/link", "/close"),
    **under("api/v1/groups/<id>", ORGANISER, "/rounds", "/rounds/next", "/seasons/end"),
    "api/v1/groups/<id>/members": MEMBERS,  # each for themselves, and an organiser for anyone
    **under("", EVERYONE, "night/<invite>/", "night/<invite>/ask/", "tv/"),
    **under("", USERS, "game-night/", "api/v1/players/<name>/trophies", "tv/pair/", "api/v1/tvs"),
    **under("tournaments/<tournament_id>/", MEMBERS, "", "join/", "leave/"),
    **under("tournaments/<tournament_id>/", ORGANISER, "plan/", "start/", "pause/", "resume/", "cancel/"),
    **under("api/v1/tournaments/<id>", MEMBERS, "", "/join", "/leave"),
    **under("api/v1/tournaments/<id>", ORGANISER, "/settings", "/start", "/pause", "/resume", "/cancel"),
    "api/v1/groups/<id>/tournaments": MEMBERS,  # to read, and an organiser to open one
    **under("", MEMBERS, "groups/<group_id>/bulletin/", "api/v1/groups/<id>/bulletin"),
    **under("", ORGANISER, "groups/<group_id>/chats/", "api/v1/groups/<id>/telegram"),
    **under("", USERS, "settings/telegram/", "settings/telegram/unlink/", "api/v1/me/telegram"),
    "from-telegram/<secret>/": NOBODY,  # but whoever the bot sent it to
    **under("", EVERYONE, "puzzle/", "puzzles/", "puzzles/<day>/"),
    **under("", USERS, "rivals/", "rivals/<rival>/", "api/v1/rivals", "api/v1/rivals/<rival>/games"),
    **under("api/v1/puzzles/<day>", USERS, "", "/moves", "/hint"),
    **under("", MEMBERS, "api/v1/groups/<id>/puzzle", "api/v1/games/<id>/review"),
    "games/<game_id>/choices/<number>/": NOBODY,  # as for the match, but this game had no choice
    "tv/shows/<game_id>/": MEMBERS,
    "tv/pairings/<pairing_id>/end/": USERS,  # each only those that they may stop
    "api/v1/tvs/<id>": ORGANISER,  # who paired it
    **under("games/<game_id>/", MEMBERS, "", "record.json", "calendar.ics", "join/"),
    **under("games/<game_id>/", PLAYER, "leave/", "bots/", "remove/", "start/", "settings/"),
    **under("games/<game_id>/", PLAYER, "cancel/", "rematch/", "invite/", "pause/", "resume/", "more-time/"),
    **under("games/<game_id>/", MEMBERS, "report/", "report/<number>/", "match/", "chat/<before>/"),
    "games/<game_id>/playback/<after>/": MEMBERS,
    **under("api/v1/games/<id>", MEMBERS, "", "/join", "/playback", "/record", "/events", "/report", "/tally", "/chat"),
    "games/<game_id>/decline/": MEMBERS,  # who is led back to the table; it is for a guest who is invited
    **under("api/v1/games/<id>", PLAYER, "/bots", "/start", "/moves", "/orders", "/back", "/plan", "/settings"),
    **under("api/v1/games/<id>", PLAYER, "/reflex", "/leave", "/remove", "/cancel", "/rematch"),
    **under("api/v1/games/<id>", PLAYER, "/invite", "/invitations", "/pause", "/resume", "/more-time"),
    "api/v1/games/<id>/decline": NOBODY,
    **under("api/v1/", USERS, "lobby", "links/<invite>", "invitations", "history", "players/<name>", "leaderboard"),
    **under("api/v1/me", USERS, "", "/vacation", "/blocked/<name>", "/name", "/face", "/played-with", "/partners"),
    **under("", NOBODY, "metrics", "checkup"),  # only with a token of their own
    **under("", EVERYONE, "readyz", "privacy/"),
    "first-start/<secret>/": NOBODY,  # but whoever has the link
    "api/v1/site": USERS,
    **under("admin/site/thissite/", NOBODY, "", "test/", "backup/", "telegram/", "mail/", "mail/remove/"),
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
    **model_admin("groups/group", viewers=MODERATOR, moderated=True),
    **model_admin("tournaments/tournament", viewers=MODERATOR, moderated=True),
    **model_admin("screens/pairing", viewers=MODERATOR, moderated=True),
    **model_admin("chat_apps/groupchat", viewers=MODERATOR, moderated=True),
    **model_admin("solo/puzzle", viewers=MODERATOR),
    **model_admin("games/auditentry", viewers=MODERATOR),
    **model_admin("accounts/user", viewers=MODERATOR, moderated=True),
    "admin/accounts/user/<id>/password/": NOBODY,
    **model_admin("auth/group", viewers=NOBODY),
    **model_admin("account/emailaddress", viewers=NOBODY),
}
SOCKETS = {
    "ws/games/<game_id>/": MEMBERS,
    "ws/games/<game_id>/page/": MEMBERS,
    "ws/me/": USERS,
    "ws/checkup/": EVERYONE,  # it closes at once
    "ws/tv/": NOBODY,  # but a browser that has opened the TV's page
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
            send = getattr(browser, next(way for way in ("put", "post", "delete") if way.upper() in answer["Allow"]))
            body["code"], body["seat"], kind = "123456", 0, ["application/json"] * bool(headers)
            answer = send(path, body, *kind, headers=headers)
            while headers and (unknown := re.search(r"(\w+): there is no such key", answer.text)):
                del body[unknown[1]]
                answer = send(path, body, *kind, headers=headers)
        # The admin sends some addresses on to others before it checks anything.
        while answer.status_code == 302 and re.match(r"/admin/(?!login)", answer.url):
            answer = browser.get(answer.url)
        transaction.set_rollback(True)
    assert answer.status_code < 500, path
    return answer.status_code not in (401, 403, 404) and "/login/" not in answer.get("Location", "")


@pytest.mark.slow
@pytest.mark.django_db
@pytest.mark.parametrize("who", sorted(EVERYONE))
def test_each_route_lets_in_exactly_those_who_may(person, mod, ana, bia, caio, zeca, who):
    circle = Circle(ana, bia)
    circle.deal()
    circle.admit(duda := person("Duda"))
    ana.post("chat", text="gg")
    bia.move("resign")
    ana.press("report", reason="Hm")
    rigging.ban("Bia", by="Mod")
    game, other = Game.objects.get(), User.named("Caio")
    objects = {"game": game, "message": Message.objects.get(), "report": Report.objects.get(), "user": other}
    objects |= {"auditentry": AuditEntry.objects.get(), "auth/group": Group.objects.get()}
    night = Tournament.objects.get(pk=Cup(ana, circle=circle).id)
    pairing = rigging.pair_a_tv("Ana", group_id=circle.id)
    circle.post("settings", discord_webhook="https://discord.com/api/webhooks/1/never-sent-to")
    objects["groupchat"] = game.group.chats.get()
    objects |= {"groups/group": game.group, "tournament": night, "pairing": pairing}
    rigging.verify_email("Caio")
    outages.record_worker_heartbeat()
    objects["emailaddress"] = other.emailaddress_set.get()
    values = {"game_id": game.pk, "id": game.pk, "invite": game.invite, "number": objects["message"].number}
    values |= {"user_id": other.pk, "token": UNSUBSCRIBING.sign(f"{other.pk}-turn"), "app_label": "games"}
    values |= {"name": "Caio", "secret": logins.issue_link(new_names.new_account("Vó Lia"))}
    values |= {"day": solo.set_puzzle(), "rival": "capivara"}
    objects["puzzle"] = Puzzle.objects.get()
    by_word = {
        "tournaments/": {"id": night.pk, "tournament_id": night.pk},
        "night/": {"invite": code_of(night)},
        "tv": {"id": pairing.pk, "pairing_id": pairing.pk},
        "group": {"id": circle.id, "group_id": circle.id, "invite": circle.invite, "number": 1},
    }

    caller = {"stranger": zeca, "member": duda, "player": ana, "banned": bia, "moderator": mod}.get(who)
    browser = Client()
    wrong = []
    for route, allowed in WHO_MAY.items():
        values["object_id"] = next((found.pk for name, found in objects.items() if f"/{name}/" in route), 1)
        closer = next((found for word, found in by_word.items() if word in route), {})
        path = "/" + re.sub(r"<(\w+)>", r"{\1}", route).format_map(defaultdict(lambda: 1, values | closer))
        browser.cookies.clear()
        if caller:
            browser.cookies["sessionid"] = caller.cookie
        if is_let_in(browser, caller.token if caller else "", path) != (who in allowed):
            wrong.append(route)
    assert not wrong, " ".join(wrong)


def test_each_socket_lets_in_exactly_those_who_may(small_site):
    kinds = ["player", "banned", "member", "stranger", "moderator"]
    people = dict(zip(kinds, small_site.players(*"ABCZM"), strict=True))
    circle = Circle(people["player"], people["banned"], table={"turn_seconds": 600})
    [game_id] = circle.post("rounds")["games"]
    circle.admit(people["member"])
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
