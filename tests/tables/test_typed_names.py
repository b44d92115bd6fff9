"""A table's or a group's name is held to the chat's mode, to mutes and to blocks, as a message is."""

import json
import re

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session

from games.accounts.models import User
from games.accounts.site_settings import SiteSettings
from games.models import Game
from tests.support import rigging
from tests.support.groups import Circle, enter

pytestmark = pytest.mark.django_db

GATE = "meet me at the gate"
FORM = {"pace": "live", "live_turn": 30, "days_turn": 86400, "seats": 4}


@pytest.fixture(params=["phrases", "off"])
def careful_site(request):
    SiteSettings.objects.create(pk=1, chat_mode=request.param)


def test_where_chat_is_not_free_a_player_gets_a_name_made_for_them(careful_site, ana):
    assert ana.open_table(name=GATE)["name"] is None
    assert ana.refusal("settings", name=GATE) == (409, "phrases_only")
    assert 'name="name"' not in ana.browser.get("/games/new/").text
    assert GATE not in ana.browser.post("/games/new/", {**FORM, "name": GATE}, follow=True).text

    group = Circle(ana, name=GATE, table={"name": GATE})
    assert (group.read()["name"], group.read()["table"]["name"]) == (f"Group {group.id}", None)
    assert group.refusal("settings", name=GATE) == (409, "phrases_only")
    assert group.refusal("settings", table={"name": GATE}) == (409, "phrases_only")
    assert re.search(r"<h1>Group \d+</h1>", ana.browser.post("/groups/new/", {"pace": "days"}, follow=True).text)
    assert "Saved." in ana.browser.post(f"{group.path}/settings/", {**FORM, "group_name": GATE}, follow=True).text
    assert group.read()["name"] == f"Group {group.id}"


def test_a_moderator_still_types_them(careful_site, mod):
    assert mod.open_table(name="Final")["name"] == "Final"
    assert Circle(mod, name="5º ano").read()["name"] == "5º ano"


def test_a_groups_mode_holds_at_its_rematches(ana, bia):
    Circle(ana, bia, table={"chat_mode": "phrases"}).play_a_round()
    bia.game_id = bia.post("rematch")["id"]
    assert bia.refusal("settings", name=GATE) == (409, "phrases_only")


def test_a_muted_player_names_nothing(ana, mod):
    group = Circle(ana)
    ana.open_table(name="Before")
    mod.do("mute", f"accounts/user/{User.named('Ana').pk}")
    for path in ("settings", "/games", "/groups", f"{group.path}/settings"):
        assert ana.refusal(path, name=GATE) == (403, "muted")
    assert ana.view()["name"] is None


@pytest.mark.parametrize("then", ["mute", "phrases"])
def test_an_earlier_name_reaches_nobody_new(ana, bia, mod, host, then, django_capture_on_commit_callbacks):
    waiting = bia.open_table(name=GATE)["id"]
    group = Circle(bia, ana, table={"name": GATE})
    group.play_a_round()
    with django_capture_on_commit_callbacks(execute=True):
        mod.do("mute", f"accounts/user/{User.named('Bia').pk}") if then == "mute" else host.save(chat_mode="phrases")
    again = ana.post("rematch")
    group.deal()
    assert [view["name"] for view in (ana.get(f"/games/{waiting}"), again, ana.view())] == [None] * 3


def test_nothing_that_a_blocked_player_typed_reaches_the_blocker(ana, bia, caio, post_office, clock):
    group = Circle(ana, bia, caio, name=GATE, table={"name": GATE, "pace": "days", "series": {"wins": 2}})
    waiting = ana.open_table(bia, name=GATE, starts_at="2030-03-05T12:00:00+00:00")
    public = ana.open_table(name=GATE)
    bia.request("PUT", "/me/blocked/Ana")
    group.play_a_round()
    ended = bia.game_id
    clock.run(10)
    group.post("rounds", starts_at="2030-03-05T12:00:00+00:00")
    group.post("seasons/end")
    group.post("rounds", even_if_running=True, after=1)
    running = bia.game_id = group.read()["running"][-1]
    clock.run(600)

    games = [f"/games/{each}" for each in (waiting["id"], public["id"], ended, running)]
    calls = [*games, "/games", "/lobby", f"/links/{public['invite']}", "/groups", group.path]
    pages = [*(f"{game}/" for game in games), "/", "/history/", f"/games/{ended}/match/", f"/join/{public['invite']}/"]
    pages += [f"{games[0]}/calendar.ics", f"{games[0]}/report/"]
    pages += [f"{group.path}/{page}" for page in ("", "games/", "members/", "seasons/1/", "report/", "calendar.ics")]
    seen = {path: json.dumps(bia.get(path)) for path in [*calls, f"/group-links/{group.invite}"]}
    seen |= {path: bia.browser.get(path, follow=True).text for path in pages}
    assert [path for path, text in seen.items() if "gate" in text] == []
    mail = {name: [str(each) for each in post_office.messages if name in each["To"]] for name in ("bia", "caio")}
    assert len(mail["bia"]) >= 3
    assert "gate" not in "".join(mail["bia"])

    assert "gate" in "".join(mail["caio"])
    assert caio.get(group.path)["name"] == caio.get(f"/games/{running}")["name"] == GATE


def test_a_name_that_a_moderator_removed_cannot_be_set_again(ana, bia, mod):
    copy, table = ana.open_table(name=GATE), ana.open_table(name=GATE)
    mod.do("unname", f"games/game/{table['id']}")
    assert bia.get(f"/games/{copy['id']}")["name"] is None
    for player, path in [(ana, "settings"), (bia, "/games"), (bia, "/groups")]:
        assert player.refusal(path, name="Meet me at the GATE!! 2") == (409, "bad_name")
    assert ana.post("settings", name="Sunday")["name"] == "Sunday"

    group = Circle(ana, bia, name="Rude", table={"name": "Ruder"})
    mod.do("rename", f"groups/group/{group.id}", name="Polite")
    assert group.refusal("settings", name="r u d e") == (409, "bad_name")
    group.play_a_round()
    mod.do("unname", f"games/game/{ana.game_id}")
    group.deal()
    assert ana.view()["name"] is None


@pytest.mark.parametrize("renaming", [{"name": "Turma 6"}, {"name": "Quinto ano", "allow_old_name": "on"}])
def test_a_harmless_renaming_bars_nothing(ana, bia, mod, renaming):
    mod.do("rename", f"groups/group/{Circle(ana, name='Turma 5').id}", **renaming)
    assert Circle(bia, name="Turma 7").read()["name"] == "Turma 7"


def whole_database():
    rows = [list(model._base_manager.values_list()) for model in apps.get_models(include_auto_created=True)]
    return repr([rows, [session.get_decoded() for session in Session.objects.all()]])


def test_a_closed_accounts_name_is_nowhere_in_the_database(person, ana, bia, mod, post_office, clock):
    gone = person("Zuleika")
    group = Circle(gone, ana, bia, table={"pace": "days"})
    enter(group.link, "Vó Lia")
    group.post("members", name="Vó Lia", **{"in": False})
    group.play_a_round(winner=gone)
    gone.post("rematch")
    group.post("seasons/end")
    group.post("rounds", starts_at="2030-03-05T12:00:00+00:00")
    group.post("remove", name="Vó Lia")
    ana.open_table(public=False)
    ana.post("invite", name="Zuleika")
    gone.open_table(bia, public=False)
    gone.post("start")
    gone.post("chat", text="Oi")
    gone.post("pause")
    bia.post("report", reason="Hm", player="Zuleika")
    mod.do("warn", f"accounts/user/{User.named('Zuleika').pk}")
    assert "Zuleika" in whole_database()

    rigging.set_user("Mod", is_superuser=True)
    mod.do("erase", f"accounts/user/{User.named('Zuleika').pk}", name="Zuleika")
    assert re.findall(".{80}zuleika", whole_database(), re.IGNORECASE) == []
    assert Game.objects.filter(players__name="Anon").exists()
    clock.run(60)
    assert "Season 1 goes to Anon." in "".join(message.get_content() for message in post_office.messages)
