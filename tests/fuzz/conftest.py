from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.db import transaction
from django.test import Client

from games.chat_apps.models import Bot
from games.groups.models import Group
from games.groups.services import login_requests
from games.tables import outages
from games.tournaments.access import code_of
from games.tournaments.models import Tournament
from games.web.rate_limits import limiter
from tests.support import rigging, solo
from tests.support.groups import Circle, enter
from tests.support.tournaments import Cup


@pytest.fixture
def town(person, mod, ana, bia, caio, zeca, clock, post_office, settings):
    """A site with one of everything. Ana organises and hosts all of it, and Dona is its superuser."""
    settings.TELEGRAM_API = "http://127.0.0.1:9"
    Bot.objects.create(pk=Bot.ONLY_ID, pasted_token="1:a", number="1", username="UnoBot")
    circle = Circle(ana, bia, table={"pace": "days"})
    lia, _ = enter(circle.link, "Vó Lia")
    circle.post("members", name="Vó Lia", **{"in": False})
    circle.admit(zeca)
    circle.post("remove", name="Zeca", keep_link=True)
    circle.deal()
    ana.post("chat", text="gg")
    bia.move("resign")
    ana.press("report", reason="Hm")
    bia.post(f"{circle.path}/report", reason="Hm")
    finished = ana.game_id
    clock.run(1)
    circle.post("seasons/end")
    circle.play_a_round()
    tournaments = [Cup(ana, bia, circle=circle) for _ in range(3)]
    for started in tournaments[1:]:
        started.start()
    tournaments[2].play_out()
    tournaments[0].post("settings", table={"rules": {"teams": 2}, "seats": 4})
    circle.admit(duda := person("Duda"))
    tournaments[0].post("join", duda)
    circle.post("members", duda, **{"in": False})
    circle.post("rounds", starts_at="2030-04-01T12:00:00Z")
    invitation = caio.open_table(public=False)
    caio.post("invite", name="Ana")
    waiting = ana.open_table(bia, pace="days", seats=5, slap_mode="ahead", starts_at="2030-04-01T12:00:00Z")
    ana.post("bots")
    running = rigging.rig(
        ["Ana", "Bia"], ["red-0 red-2 wild", "red-3 red-4"], pace="days", public=False, series={"points": 500}
    )
    lia.get("/")  # since the deals, so that Ana may vouch for her
    asked = login_requests.ask(Group.objects.get(), "Vó Lia")
    dona = person("Dona")
    rigging.set_user("Dona", is_staff=True, is_superuser=True)
    rigging.be_present("Dona")  # a stranger, so that the lobby offers Play now
    outages.record_worker_heartbeat()
    code = code_of(Tournament.objects.get(pk=tournaments[0].id))
    return SimpleNamespace(
        circle=circle,
        day=solo.set_puzzle(),
        code=asked.code,
        tournaments=[each.id for each in tournaments],
        tv_code=rigging.new_tv(),
        pairing=rigging.pair_a_tv("Ana", group_id=circle.id).pk,
        games={"waiting": waiting["id"], "running": running, "finished": finished},
        links=[circle.link, f"/join/{waiting['invite']}/", f"/join/{invitation['invite']}/", f"/night/{code}/"],
        logins={
            "visitor": None,
            "name_only": lia.cookies["sessionid"].value,
            "organiser": ana.cookie,
            "moderator": mod.cookie,
            "superuser": dona.cookie,
        },
    )


@pytest.fixture
def undone():
    """Sends a request as the holder of a login, and then undoes it, so that each one meets the same site."""
    browser = Client(raise_request_exception=False)

    def send(login, method, *arguments, **options):
        browser.cookies.clear()
        if login:
            browser.cookies["sessionid"] = login
        cache.clear()
        limiter().storage.reset()
        with transaction.atomic():
            answer = getattr(browser, method)(*arguments, **options)
            transaction.set_rollback(True)
        return answer

    return send
