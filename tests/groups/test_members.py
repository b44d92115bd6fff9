import pytest
from django.test import Client

from games.accounts.models import User
from games.groups.models import Group
from games.groups.services import members
from games.groups.tasks import prune_groups
from games.models import Report
from games.profiles.closing import close_account
from games.site.tasks import prune
from tests.support import rigging
from tests.support.groups import Circle, enter

pytestmark = pytest.mark.django_db


def organisers(group, by):
    return [member["name"] for member in group.read(by)["members"] if member["organiser"]]


def test_a_new_group(ana):
    made = ana.request("POST", "/groups", {"name": " Os\nSilva ", "table": {"public": True, "seats": 3}})
    group = made.json()
    assert made.status_code == 201
    assert group["name"] == "Os Silva"
    assert group["members"] == [{"name": "Ana", "in": True, "organiser": True, "head_start_ms": 0}]
    assert (group["table"]["public"], group["table"]["seats"]) == (False, 3)
    assert ana.get("/groups") == [{"id": group["id"], "name": "Os Silva"}]
    assert "Os Silva" in ana.browser.get("/").text


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"name": " \t\u200b"}, "name: it cannot be blank"),
        ({"name": "x" * 61}, "name: String should have at most 60"),
        ({"name": "x", "table": {"seats": 1}}, "table.seats"),
        ({"name": "x", "table": {"slap_mode": "ahead"}}, "table.slap_mode"),
        ({"name": "x", "table": {"starts_at": "2020-01-01T00:00:00Z"}}, "has already passed"),
    ],
)
def test_a_bad_one_names_the_cause(ana, body, cause):
    answer = ana.request("POST", "/groups", body)
    assert answer.status_code == 422
    assert cause in answer.json()["message"]
    assert not Group.objects.exists()


def test_it_needs_no_body(ana):
    assert ana.request("POST", "/groups").status_code == 201


def test_a_repeated_id_makes_one_and_many_are_limited(ana):
    assert ana.post("/groups", name="A", id="1")["id"] == ana.post("/groups", name="A", id="1")["id"]
    for _ in range(9):
        ana.post("/groups", name="B")
    assert ana.refusal("/groups", name="C") == (429, "too_fast")


@pytest.mark.parametrize("invite", [None, "", "wrong", "é"])
def test_to_a_stranger_it_does_not_exist(family, zeca, invite):
    answers = [zeca.request("POST", f"/groups/{each}/join", {"invite": invite}) for each in (family.id, 10**30)]
    assert [answer.status_code for answer in answers] == [404, 404]
    assert answers[0].json() == answers[1].json() == zeca.request("GET", family.path).json()


def test_the_link_leads_a_member_to_the_group_and_joining_again_changes_nothing(family, bia):
    family.post("members", bia, **{"in": False})
    family.admit(bia)
    assert family.who_is_in() == ["Ana", "Caio"]
    assert bia.browser.get(family.link).url == f"{family.path}/"


def test_a_replaced_link_admits_nobody(family, zeca):
    new = family.post("link", id="once")["invite"]
    assert family.post("link", id="once")["invite"] == new != family.invite
    assert family.refusal("join", zeca, invite=family.invite) == (404, "not_found")
    assert "no longer works" in Client().get(family.link).text
    assert zeca.get(f"/group-links/{new}")["id"] == family.post("join", zeca, invite=new)["id"]


def test_someone_removed_stays_out_until_let_back_in(family, bia):
    family.post("remove", name="bia")
    assert family.post("remove", name="bia")["removed"] == ["Bia"]
    assert bia.request("GET", family.path).status_code == 404
    family.invite = family.read()["invite"]
    assert family.refusal("join", bia, invite=family.invite) == (403, "removed")
    family.post("readmit", name="Bia")
    family.admit(bia)
    assert family.who_is_in() == ["Ana", "Caio", "Bia"]


def test_a_member_changes_only_their_own_place(family, bia):
    assert family.refusal("members", bia, name="Caio", **{"in": False}) == (403, "not_organiser")
    assert family.refusal("members", bia, organiser=True) == (403, "not_organiser")
    assert family.refusal("members", name="Nobody", organiser=True) == (409, "not_a_member")
    family.post("members", name="Caio", **{"in": False})
    assert family.who_is_in() == ["Ana", "Bia"]


def test_the_last_organiser_must_hand_over(family, ana, bia):
    assert family.refusal("leave") == family.refusal("members", organiser=False) == (409, "last_organiser")
    assert family.refusal("remove", name="Ana") == (409, "remove_self")
    family.post("members", name="Bia", organiser=True)
    family.post("leave")
    assert organisers(family, bia) == ["Bia"]


def test_a_closed_account_hands_over_and_stays_in_the_standings(family, ana, bia, caio):
    family.play_a_round(winner=ana)
    family.read()
    rigging.set_user("Bia", name_only=True)
    close_account(User.named("Ana"))
    assert organisers(family, bia) == ["Caio"]
    assert {line["name"]: line["points"] for line in family.read(bia)["standings"]} == {"Anon": 10, "Bia": 0, "Caio": 0}


def test_so_does_one_that_is_banned_for_a_week(family, mod, bia):
    mod.do("ban", f"accounts/user/{User.named('Ana').pk}", hours=24)
    assert organisers(family, bia) == ["Ana"]
    mod.do("ban", f"accounts/user/{User.named('Ana').pk}", hours=24 * 7)
    assert organisers(family, bia) == ["Ana", "Bia"]
    assert "You now organise Os Silva" in bia.browser.get("/").text
    assert len(family.post("rounds", bia)["games"]) == 1


def test_a_group_has_a_limit(family, zeca, monkeypatch):
    monkeypatch.setattr(members, "MAX_MEMBERS", 3)
    assert family.refusal("join", zeca, invite=family.invite) == (409, "group_full")


def test_one_that_all_have_left_is_pruned_and_its_games_stay(ana, bia, zeca):
    left, kept = Circle(ana, bia), Circle(zeca)
    left.play_a_round()
    left.post("leave", bia)
    left.post("leave")
    prune_groups()
    assert Group.objects.get().pk == kept.id
    assert ana.view()["group"] is None


def test_a_closed_group_is_only_read(family, bia, zeca):
    family.play_a_round(winner=bia)
    family.post("close")
    assert family.post("close")["season"]["champions"] == ["Bia"]
    assert family.refusal("rounds") == (409, "group_closed")
    assert family.refusal("join", zeca, invite=family.invite) == (404, "not_found")
    assert "This group is closed" in family.page(by=bia).text


def test_the_data_download_has_it(family, bia):
    family.play_a_round(winner=bia)
    family.read()
    data = bia.browser.get("/settings/data.json").json()["groups"]
    assert [each["name"] for each in data["memberships"]] == ["Os Silva"]
    assert data["seasons"] == [{"group": family.id, "number": 1, "points": 10, "games": 1, "wins": 1}]


def test_a_moderator_finds_renames_and_closes_a_reported_group(family, mod, ana, bia):
    family.post("report", bia, reason="Rude")
    bia.browser.post(f"{family.path}/report/", {"reason": "A rude name"})
    [report] = mod.browser.get("/admin/games/report/").context["cl"].result_list
    assert f"/admin/groups/group/{family.id}/" in mod.browser.get(f"/admin/games/report/{report.pk}/change/").text
    assert mod.browser.get("/admin/groups/group/?q=caio").context["cl"].result_list[0].member_count == 3
    page = f"groups/group/{family.id}"
    assert family.invite not in mod.browser.get(f"/admin/{page}/change/").text
    assert "Type the new name." in mod.do("rename", page, name=" ")
    mod.do("rename", page, name="Grupo 1", reason="Be kind")
    assert "renamed it Grupo 1: Be kind" in ana.browser.get("/").text
    assert "has acted on your report" in bia.browser.get("/").text
    mod.do("close", page)
    assert family.read()["closed"]
    entries = mod.browser.get("/admin/games/auditentry/").context["cl"].result_list
    assert [(entry.action, entry.group_id) for entry in entries] == [("close", family.id), ("rename", family.id)]


def test_but_not_their_own(family, mod):
    family.admit(mod)
    assert "another moderator must do it" in mod.do("close", f"groups/group/{family.id}")
    assert not family.read()["closed"]
    family.post("report", reason="Rude")
    assert "another moderator must do it" in mod.do("dismiss", f"games/report/{Report.objects.get().pk}")


def test_a_name_that_waits_for_a_round_at_a_set_time_is_not_pruned(ana, clock):
    enter(Circle(ana, table={"starts_at": "2030-06-01T20:00Z"}).link, "Vovó")
    enter(Circle(ana, name="Sem data").link, "Titio")
    clock.skip(31 * 86_400)
    prune()
    assert User.named("Vovó")
    assert User.named("Titio") is None
