"""The standing cast: Ana hosts, Bia and Caio sit with her, Duda makes up two pairs, and Zeca is a stranger."""

import shutil
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from django.conf import settings
from django.core.cache import cache
from django.forms import model_to_dict
from django.test import Client
from django.utils import translation
from playwright.sync_api import expect, sync_playwright
from psycopg._preparing import PrepareManager

from games.accounts import adapter
from games.accounts.site_settings import SiteSettings
from games.history.replay import difference
from games.history.tasks import enter_ended_games
from games.models import Game, Notification
from games.notifications import outbox
from games.tables.tasks import _woken_late, meet_deadline
from games.tables.writing import optimistic
from games.web.rate_limits import limiter
from tests.support import rigging
from tests.support.forms import press_action
from tests.support.groups import Circle, enter, login_link_on
from tests.support.mail import SMTP, MailServer, send_through
from tests.support.players import Player
from tests.support.rigging import set_user
from tests.support.services import Redis, needs
from tests.support.sites import Site

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
THIS_SITE = "/admin/site/thissite/"
NOON = datetime(2030, 3, 4, 12, tzinfo=UTC)


@pytest.fixture(autouse=True, scope="session")
def _quick_settings():
    """For the test's own process. Real sites hash for half a second, and list their static files once at the start.

    Here each new test client would list them again.
    """
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    settings.SERVESTATIC_AUTOREFRESH = True
    settings.SERVESTATIC_USE_FINDERS = settings.SERVESTATIC_USE_STATIC_ROOT = False


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """psycopg forgets its prepared statements at a rollback, in case a table went with it. Every test ends in one, and
    none drops a table, so PostgreSQL would spend a fifth of the run on planning the same statements again.
    """
    PrepareManager.clear = lambda manager: False
    PrepareManager.prepared_max = 2000


@pytest.fixture(autouse=True)
def _fresh_process(monkeypatch):
    monkeypatch.setattr(adapter, "SECONDS_TO_WAIT_FOR_MAIL", 30)  # so that a busy machine changes no message
    _woken_late.clear()
    optimistic.state_cache.clear()
    cache.clear()
    translation.deactivate()  # a request leaves its language active
    limiter().storage.reset()


@pytest.fixture
def _audited(request, db):
    """Whatever a test did to its games, their logs must still replay to their snapshots."""
    yield
    if not request.node.get_closest_marker("breaks_a_game"):
        dealt = Game.objects.filter(started_at__isnull=False)
        assert {game.pk: found for game in dealt if (found := difference(game))} == {}


@pytest.fixture
def person(_audited, clock):
    """Makes a player, who also has a logged-in `browser`."""
    api = Client()

    def send(method, path, body, headers):
        return api.generic(method, path, body, "application/json", headers=headers)

    def make(name):
        player = Player(send, *rigging.new_account(name))
        player.browser = Client()
        player.browser.cookies[settings.SESSION_COOKIE_NAME] = player.cookie
        return player

    return make


@pytest.fixture
def ana(person):
    return person("Ana")


@pytest.fixture
def bia(person):
    return person("Bia")


@pytest.fixture
def caio(person):
    return person("Caio")


@pytest.fixture
def duda(person):
    return person("Duda")


@pytest.fixture
def zeca(person):
    return person("Zeca")


@pytest.fixture
def mod(person):
    """A member of the ready-made Moderators group. `mod.do` presses a button on an admin page."""
    mod = person("Mod")
    rigging.make_moderator("Mod")
    mod.do = partial(press_action, mod)
    return mod


@pytest.fixture
def host(person):
    """A superuser. `host.save` changes those fields of This site, and `host.do` presses an action's button."""
    host = person("Dona")
    set_user("Dona", is_staff=True, is_superuser=True)

    def save(shown=None, **changes):
        shown = model_to_dict(shown or SiteSettings.stored())
        fields = shown | changes | {f"initial-{name}": value for name, value in shown.items()}
        sent = {name: value for name, value in fields.items() if value is not None and value is not False}
        return host.browser.post(THIS_SITE, sent, follow=True).text

    host.save, host.do = save, partial(press_action, host)
    host.page = lambda: host.browser.get(THIS_SITE).text
    host.test = lambda **fields: host.browser.post(f"{THIS_SITE}test/", fields, follow=True).text
    return host


@pytest.fixture
def family(ana, bia, caio):
    """Ana organises it."""
    return Circle(ana, bia, caio)


@pytest.fixture
def vo(family):
    """The first browser of Vó Lia, who came in by the group's link. Her own login link is its `link`."""
    browser, page = enter(family.link, "Vó Lia")
    browser.link = login_link_on(page)
    return browser


@pytest.fixture
def post_office(settings, ana, bia, caio):
    """Ana, Bia and Caio have verified addresses, and the site sends through a real SMTP server."""
    rigging.verify_email("Ana", "Bia", "Caio")
    server = MailServer()
    send_through(settings, SMTP, host="127.0.0.1", port=server.port)
    server.start()
    yield server
    server.stop()


class StoppedClock:
    def __init__(self, machine):
        self.machine = machine
        machine.move_to(NOON, tick=False)

    def now(self):
        return datetime.now(UTC)

    def go_back_to(self, moment):
        self.machine.move_to(moment, tick=False)

    def skip(self, seconds):
        """Time passes, and no worker notices."""
        self.machine.shift(seconds)

    def run(self, seconds):
        """Time passes, and a punctual worker meets each deadline, sends each notification and enters each result."""
        end = datetime.now(UTC) + timedelta(seconds=seconds)
        while True:
            game = Game.objects.filter(deadline__lte=end).order_by("deadline").first()
            notification = Notification.objects.filter(due_at__lte=end, leased_until=None).order_by("due_at").first()
            if not game and not notification:
                break
            self._move_to(min(game.deadline if game else end, notification.due_at if notification else end))
            if game:
                meet_deadline(game.pk)
            if notification:
                outbox.deliver(notification.channel)
        self._move_to(end)
        enter_ended_games()

    def run_to(self, time):
        self.run(self.until(time))

    def _move_to(self, moment):
        self.machine.move_to(max(moment, datetime.now(UTC)), tick=False)

    def until(self, time):
        return (datetime.fromisoformat(time) - datetime.now(UTC)).total_seconds()


@pytest.fixture
def clock(time_machine):
    return StoppedClock(time_machine)


@pytest.fixture
def table(clock, ana, bia, caio, zeca):
    """Deals the given hands to Ana, Bia and Caio in turn, or to the first `people` of them and then to bots."""

    def deal(*hands, people=3, **layout):
        cast = [ana, bia, caio][: min(people, len(hands))]
        game_id = rigging.rig([player.name for player in cast], hands, **layout)
        ana.game_id = bia.game_id = caio.game_id = zeca.game_id = game_id
        return game_id

    return deal


@pytest.fixture
def pairs(clock, ana, bia, caio, duda, zeca):
    """Deals the given hands to Ana and Caio against Bia and Duda, who sit in the order of the alphabet."""

    def deal(*hands, rules=None, **layout):
        rules = {"teams": 2, **(rules or {})}
        game_id = rigging.rig(["Ana", "Bia", "Caio", "Duda"], hands, rules=rules, **{"cut_seconds": 0, **layout})
        ana.game_id = bia.game_id = caio.game_id = duda.game_id = zeca.game_id = game_id
        return game_id

    return deal


@pytest.fixture(scope="session")
def small_site(tmp_path_factory):
    """`unosite serve` with no set-up."""
    with Site(tmp_path_factory.mktemp("small")) as site:
        site.migrates_itself = True
        site.serve()
        yield site
        site.audit()
    assert "Traceback" not in site.log, site.log


@pytest.fixture(scope="session")
def big_site(tmp_path_factory, postgres):
    """Two servers, a worker and beat, on PostgreSQL and Redis."""
    needs("redis-server", "Redis")
    folder = tmp_path_factory.mktemp("big")
    with Redis() as redis, Site(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url) as site:
        site.serve("--no-worker")
        site.start("celery", "-A", "unosite", "worker")
        site.start("celery", "-A", "unosite", "beat")
        site.serve("--no-worker")
        yield site
        site.audit()
    assert "Traceback" not in site.log, site.log


@pytest.fixture(params=["small_site", pytest.param("big_site", marks=pytest.mark.slow)])
def site(request):
    return request.getfixturevalue(request.param)


# Not for the session: Playwright keeps an event loop running, under which Django refuses to query.
@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, BROWSERS)), None) or pytest.skip("Chromium is not installed")
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])
