"""Accounts and tables made straight in the database.

Django is imported inside the functions, since a site's helper process imports this module before it sets up.
"""

from importlib import import_module

from tests.support.positions import DRAW_PILE


def new_account(name):
    """A name, an API token and a login cookie."""
    from django.conf import settings
    from django.contrib import auth
    from django.utils import timezone

    from games.accounts.models import Token, User

    # A real hash would take half a second, and `force_login` a twentieth of all the tests' time.
    user = User.objects.create(username=name, password="md5$salt$unknown", last_login=timezone.now())
    session = import_module(settings.SESSION_ENGINE).SessionStore()
    session[auth.SESSION_KEY] = str(user.pk)
    session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
    session.create()
    return name, Token.issue(user), session.session_key


def rig(names, hands, *, top="red-5", draw=None, turn=0, rules=None, bots="normal", forced=True, **settings):
    """A running game with chosen cards. Bots hold the hands that are left over. Returns its id."""
    from games.accounts.models import User
    from games.engine.formats.records import StoredLayout
    from games.engine.formats.table_settings import NewTable
    from games.lobby.services import opening, seats
    from games.tables.writing.locking import locked

    host, *guests = (User.objects.get(username=name) for name in names)
    settings.setdefault("slap_mode", "window")
    wanted = NewTable.model_validate({"seats": len(hands), "rules": rules or {}, **settings})
    game = opening.open_table(host, wanted)
    for guest in guests:
        seats.join(guest, game.pk, game.invite)
    for _ in hands[len(names) :]:
        seats.add_bot(host, game.pk, bots)
    with locked(game.pk) as table:
        for player in table.players:
            player.order_forced = forced
        cards = {"hands": [hand.split() for hand in hands], "discard": top.split(), "turn": turn}
        table.deal(StoredLayout(**cards, draw=(DRAW_PILE if draw is None else draw).split()))
    return game.pk


def deal_again(game_id, seed):
    """From a chosen seed, before any move."""
    from games.tables.writing.locking import locked

    with locked(game_id) as table:
        table.begin(seed, dealer=0)


def set_user(name, **fields):
    from games.accounts.models import User

    User.objects.filter(username=name).update(**fields)


def give_password(name, password):
    """Returns a login cookie, since the old ones end."""
    from django.conf import settings
    from django.test import Client

    from games.accounts.models import User

    user, browser = User.named(name), Client()
    user.set_password(password)
    user.save()
    browser.force_login(user)
    return browser.cookies[settings.SESSION_COOKIE_NAME].value


def verify_email(*names):
    from allauth.account.models import EmailAddress

    from games.accounts.models import User

    for user in User.objects.filter(username__in=names):
        EmailAddress.objects.create(
            user=user, email=f"{user.username.lower()}@example.org", verified=True, primary=True
        )


def make_moderator(name):
    from django.contrib.auth.models import Group

    from games.accounts.models import User

    set_user(name, is_staff=True)
    User.named(name).groups.add(Group.objects.get(name="Moderators"))


def ban(name, by):
    from games.accounts.models import User
    from games.moderation.actions import ActionKind, ModerationAction
    from games.moderation.services import moderate

    moderate(ModerationAction(moderator=User.named(by), kind=ActionKind.BAN, reason="Spam", player=User.named(name)))


def send_away(game_id, seat):
    from games.tables.writing.locking import locked

    with locked(game_id) as table:
        table.players[seat].away = True


def give_head_start(name, ms):
    from games.models import Player

    Player.objects.filter(name=name).update(head_start_ms=ms)


def admin_post(moderator, page, name, **fields):
    """Sends a form on a player's page of the admin, as a superuser."""
    from django.conf import settings
    from django.test import Client

    from games.accounts.models import User
    from games.infra.layers import get_layer

    set_user(moderator, is_staff=True, is_superuser=True)
    browser = Client(SERVER_NAME="localhost")
    browser.force_login(User.named(moderator))
    assert browser.post(f"/admin/accounts/user/{User.named(name).pk}/{page}/", fields).status_code == 302
    if settings.REDIS_URL:
        get_layer().outgoing.join()


def warn(name, reason="Be kind"):
    from games.accounts.models import User

    User.named(name).banners.create(kind="warned", reason=reason)


def lay_out(game_id, hands, first, draw=DRAW_PILE):
    """Puts chosen cards in a game, which begins again from them. `hands` is by name, and `first` is on turn."""
    from games.engine.formats.records import StoredLayout
    from games.tables.writing.locking import locked

    with locked(game_id) as table:
        table.stored.moves.all().delete()
        names = [player.name for player in table.players]
        cards = {"hands": [hands[name].split() for name in names], "discard": ["red-5"], "turn": names.index(first)}
        table.deal(StoredLayout(**cards, draw=draw.split()))


def close_waiting_tables():
    """Those that earlier tests left on a site that they share."""
    from games.models import Game

    abandon(*Game.objects.filter(status="waiting", public=True).values_list("pk", flat=True))


def be_present(name):
    """As a heartbeat from a visible page does."""
    from games.accounts.models import User
    from games.tables.presence import Heartbeat, note_heartbeats

    note_heartbeats([Heartbeat(User.named(name).pk, is_visible=True)])


def web_heartbeat():
    """Of a web process that promises its next within two minutes. Says whether it ended an outage."""
    from datetime import timedelta

    from games.tables import outages

    return outages.record_heartbeat(next_within=timedelta(minutes=2))


def run_its_python(app, migration):
    """A migration's `RunPython` steps, with the models as they were then, on today's tables."""
    from django.db.migrations.loader import MigrationLoader

    loader = MigrationLoader(None)
    for step in loader.get_migration(app, migration).operations:
        if hasattr(step, "code"):
            step.code(loader.project_state((app, migration)).apps, None)


def crowd(size):
    from games.accounts.models import User

    User.objects.bulk_create(User(username=f"Gente{number}", name_key=f"gente{number}") for number in range(size))


def slow_a_tournament(tournament_id, **fields):
    """Its clocks wait for a test that has many pages to drive."""
    from games.tournaments.models import Tournament

    found = Tournament.objects.filter(pk=tournament_id)
    found.update(table=found.get().table | {"turn_seconds": 600, "slap_seconds": 60, "cut_seconds": 0}, **fields)


def new_tv():
    """The code that it shows."""
    from games.screens import services

    return services.code_of(services.screen_of(services.new_screen("http://testserver")))


def pair_a_tv(name, **shows):
    from games.accounts.models import User
    from games.screens import services

    return services.pair(User.named(name), new_tv(), **shows)


def abandon(*game_ids):
    from games.tables.writing.locking import locked

    for game_id in game_ids:
        with locked(game_id) as table:
            table.end("abandoned")
