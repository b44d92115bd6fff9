"""A result is right at once, and stays as it is whatever then happens to its series, season or group."""

import csv
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from games.accounts.models import User
from games.models import AuditEntry, Game, Player
from games.profiles.closing import close_account
from games.profiles.services import rename
from games.tables.tasks import meet_deadline
from tests.support import rigging
from tests.support.forms import squeezed
from tests.support.groups import Circle, enter, who

pytestmark = pytest.mark.django_db


def win(winner, *others):
    rigging.lay_out(winner.game_id, {winner.name: "red-1", **{other.name: "blue-2" for other in others}}, winner.name)
    return winner.play("red-1")


def go_on(clock, *players):
    clock.run(6)
    following = players[0].view()["series"]["next"]
    for player in players:
        player.game_id = following


@pytest.fixture
def series(ana, bia):
    group = Circle(ana, bia, table={"series": {"wins": 2}})
    group.deal()
    return group


def test_an_annulled_game_leaves_its_series(series, ana, bia, mod, clock):
    first = win(ana, bia)["id"]
    go_on(clock, ana, bia)
    version = bia.view()["version"]
    mod.do("annul", f"games/game/{first}")
    assert bia.view()["version"] > version
    assert bia.view()["series"]["scores"] == bia.get(f"/games/{first}")["series"]["scores"] == {"Ana": 0, "Bia": 0}

    assert win(ana, bia)["series"]["winner"] is None
    go_on(clock, ana, bia)
    last = win(ana, bia)
    assert last["series"]["winner"] == "Ana"
    mod.do("annul", f"games/game/{last['id']}")
    assert (ana.view()["series"]["scores"], ana.view()["series"]["winner"]) == ({"Ana": 1, "Bia": 0}, None)


def test_closed_accounts_keep_a_score_each(table, ana, bia, caio):
    table("red-1", "red-2", "red-3", series={"wins": 1}, turn=1)
    bia.play("red-2")
    for name in ("Ana", "Bia"):
        close_account(User.named(name))
    found = caio.view()["series"]
    assert (found["scores"], found["winner"], found["winner_seat"]) == (
        {"Anon": 0, "Anon (2)": 1, "Caio": 0},
        "Anon (2)",
        1,
    )


def test_a_season_that_ends_between_two_games_of_a_series_stands_still(series, ana, bia, clock):
    win(ana, bia)
    assert series.table()[0] == ("Ana", 10, 1, 1)
    go_on(clock, ana, bia)
    win(bia, ana)
    ended = series.post("seasons/end")
    assert ended["champions"] == ["Ana", "Bia"]
    go_on(clock, ana, bia)
    win(bia, ana)
    assert series.table()[0] == ("Bia", 10, 1, 1)
    assert ana.get(f"{series.path}/seasons/1") == ended


def test_a_closed_group_counts_what_was_finished_and_deals_no_more(series, ana, bia, clock):
    win(ana, bia)
    series.post("close")
    clock.run(60)
    assert series.read()["season"]["champions"] == ["Ana"]
    assert (Game.objects.count(), ana.view()["series"]["next_at"], series.read()["running"]) == (1, None, [])
    assert ana.refusal("rematch") == (409, "group_closed")


def test_closing_a_group_closes_its_waiting_rematch(family, ana, bia):
    family.play_a_round()
    again = ana.post("rematch")["id"]
    family.post("close")
    assert ana.get(f"/games/{again}")["status"] == "abandoned"
    assert bia.refusal("rematch") == (409, "group_closed")


@pytest.mark.parametrize("asked", ["before", "after"])
def test_a_removed_member_has_no_part_in_a_rematch(family, ana, bia, caio, asked):
    family.play_a_round()
    if asked == "before":
        ana.post("rematch")
        caio.post("rematch")
    family.post("remove", name="Caio")
    assert caio.refusal("rematch") == (403, "removed")
    again = ana.post("rematch")
    assert [seat["name"] for seat in again["players"]] == ["Ana"]
    assert caio.get("/invitations") == []
    assert caio.refusal(f"/games/{again['id']}/join", invite=again["invite"]) == (403, "removed")
    assert ana.refusal(f"/games/{again['id']}/invite", name="Caio") == (409, "cannot_invite")
    for game_id in (ana.game_id, again["id"]):
        assert "A rematch does not count" in ana.browser.get(f"/games/{game_id}/").text
    assert bia.post("rematch")["status"] == "playing"


@pytest.mark.parametrize("box", [{}, {"keep_link": "on"}])
def test_removing_someone_replaces_the_link_unless_that_is_declined(family, ana, box):
    ana.browser.post(f"{family.path}/members/", {"name": "Caio", "do": "remove", **box})
    assert who(enter(family.link, "Not Caio")[0]) == ("Not Caio" if box else "")
    invite = family.read()["invite"]
    assert (family.post("remove", name="Bia", keep_link=bool(box))["invite"] == invite) == bool(box)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("change", ["ban", "rename"])
def test_a_change_of_an_account_while_the_next_game_waits_for_it_reaches_that_game(
    table, ana, mod, clock, monkeypatch, change
):
    monkeypatch.setattr(AuditEntry, "save", lambda *_, **__: None)  # SQLite would refuse to clear it after the test
    first = table("red-1", "red-2", "red-3", series={"wins": 2})
    ana.play("red-1")
    clock.skip(6)

    def deal_the_next():
        meet_deadline(first)
        connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        rigging.ban("Bia", by="Mod") if change == "ban" else rename(User.named("Bia"), "Beatriz")
        dealing = pool.submit(deal_the_next)
        while connection.vendor == "postgresql" and not dealing.done() and not someone_waits_for_a_lock():
            pass
    dealing.result()
    names = list(Player.objects.filter(game__series_id=first).values_list("name", flat=True))
    assert names == (["Ana", "Caio"] if change == "ban" else ["Ana", "Beatriz", "Caio"])


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()


def test_an_old_result_keeps_the_climb_that_it_had(ana, bia):
    group, climbs = Circle(ana, bia), {}
    for winner in (ana, bia, bia, bia, ana):
        group.play_a_round(winner)
        path = f"{group.path}/games/{bia.game_id}/climb"
        climbs[path] = bia.get(path)
    assert [(each["rank_without"], each["rank"], each["points"]) for each in climbs.values()] == [
        *((None, 2, 0), (2, 1, 10), (1, 1, 20), (1, 1, 30), (1, 1, 30))
    ]
    assert {path: bia.get(path) for path in climbs} == climbs


@pytest.mark.parametrize(("language", "separator"), [("en", ","), ("pt-br", ";")])
def test_someone_with_no_games_has_no_place_and_the_file_suits_the_readers_excel(ana, bia, zeca, language, separator):
    group = Circle(ana, bia)
    group.play_a_round(ana)
    group.admit(zeca)
    assert [line["rank"] for line in group.read()["standings"]] == [1, 2, None]
    text = group.page("seasons/1/standings.csv", **{"Accept-Language": language}).text
    assert [row[:3] for row in csv.reader(text.splitlines()[1:], delimiter=separator)] == [
        *(["1", "Ana", "10"], ["2", "Bia", "0"], ["", "Zeca", "0"])
    ]


def test_a_season_shows_its_last_day_wherever_it_is_read(ana, bia, clock):
    rigging.set_user("Ana", time_zone="America/Sao_Paulo")
    rigging.set_user("Bia", time_zone="Europe/Lisbon")
    group = Circle(ana, bia)
    group.play_a_round()
    group.post("settings", season_ends_at="2030-03-11T00:00-03:00")
    assert 'until <time datetime="2030-03-10"' in group.page(by=bia).text
    clock.skip(10 * 86_400)
    for reader in (ana, bia):
        assert '– <time datetime="2030-03-10"' in squeezed(group.page("seasons/1/", by=reader).text)  # noqa: RUF001


def test_games_together_opens_a_list_of_just_those(table, ana, bia, mod, clock):
    for action in (None, "annul", None):
        game_id = table("red-1", "red-2")
        ana.play("red-1")
        if action:
            mod.do(action, f"games/game/{game_id}")
    mod.do("end", f"games/game/{table('red-1', 'red-2')}")
    clock.run(0)
    profile = ana.browser.get(f"/players/{User.named('Bia').pk}/").text
    link = re.search(r'href="([^"]+)"> ?2 games together', squeezed(profile))[1].replace("&amp;", "&")
    assert len(ana.browser.get(link).context["rows"]) == 2


def test_a_short_ban_leaves_the_reason_of_a_permanent_one(vo, mod):
    for reason, hours in [("Threats", 0), ("Spam", 1)]:
        mod.do("ban", f"accounts/user/{User.named('Vó Lia').pk}", reason=reason, hours=hours)
    assert "This account is banned for good. Threats" in vo.get(vo.link, follow=True).text


def test_a_set_round_is_one_event_whose_sequence_rises_with_each_change(family, clock):
    def event():
        text = family.page("calendar.ics").text
        return re.search(r"UID:(\S+)", text)[1], int(re.search(r"SEQUENCE:(\d+)", text)[1])

    family.post("rounds", starts_at="2030-03-05T12:00Z")
    uid, sequence = event()
    family.play_a_round()
    family.post("rounds", starts_at="2030-03-04T13:00Z")
    assert event() == (uid, sequence + 1)
    clock.skip(3600)
    family.deal()
    family.post("rounds", starts_at="2030-03-06T12:00Z")
    assert event()[0] != uid
