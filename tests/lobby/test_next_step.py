"""The lobby and the waiting room each have one yellow button, and promise only what is there."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from games.accounts.models import User
from games.lobby.views.paging import PAGE_LENGTH
from games.profiles.services import block
from tests.support import rigging
from tests.support.groups import Circle

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2", "red-3 red-4")


def page(player, path="/"):
    return BeautifulSoup(player.browser.get(path).text, "html.parser")


def words(node):
    return " ".join(node.text.split())


def yellow(player, path="/"):
    return [words(button) for button in page(player, path).select(".primary")]


def come(clock, *names):
    for name in names:
        rigging.set_user(name, present_until=clock.now() + timedelta(seconds=30))


def company(player):
    """How many are said to be here, and whether Play now is offered."""
    lobby = page(player)
    count = int(words(lobby.select_one("#here")).split()[0]) if lobby.select_one("#here") else 0
    assert player.get("/lobby")["here"] == count
    return count, bool(lobby.select("[action='/games/play-now/']"))


def test_only_other_people_with_the_site_open_are_counted(table, clock, ana, bia, zeca):
    table(*HANDS, "red-6 red-8", people=2, pace="days")
    come(clock, "Zeca")
    assert company(zeca) == (0, False)
    come(clock, "Ana", "Bia")
    assert company(zeca) == (2, True)
    clock.skip(31)
    assert company(zeca) == (0, False)


def test_people_in_a_live_game_or_in_my_group_are_not_strangers_to_play_with(table, clock, ana, bia, caio, zeca):
    table(*HANDS)
    Circle(caio, zeca)
    come(clock, "Ana", "Bia", "Caio")
    assert company(zeca) == (3, False)


def test_a_block_hides_each_from_the_other(clock, ana, bia):
    block(User.named("Ana"), User.named("Bia"))
    come(clock, "Ana", "Bia")
    assert company(ana) == company(bia) == (0, False)


def test_the_lobbys_yellow_button_is_what_is_most_pressing(table, clock, ana, bia, zeca):
    assert yellow(ana) == ["Learn in one minute"]
    table("red-1", "red-3 red-4")
    ana.play("red-1")
    assert "Learn in one minute" not in page(ana).text
    assert yellow(ana) == ["New table Send its link to your friends"]
    come(clock, "Zeca")
    assert yellow(ana) == ["Play now Live, with whoever is here"]
    for host in (bia, zeca):
        host.open_table()
        host.post("invite", name="Ana")
    assert yellow(ana) == ["Accept"]
    for _ in range(2):
        table(*HANDS, pace="days")
    assert yellow(ana) == ["Your turn"]


@pytest.mark.parametrize(("key", "rows"), [("mine", "#my-games"), ("open", "#open-tables")])
def test_a_long_list_has_pages_that_leave_no_game_out(ana, bia, key, rows):
    opened = [f"/games/{ana.open_table()['id']}/" for _ in range(PAGE_LENGTH + 2)][::-1]
    reader = ana if key == "mine" else bia

    def links(lobby):
        return [link["href"] for link in lobby.select(f"{rows} a")]

    first = page(reader)
    second = page(reader, f"/{first.select_one('[rel=next]')['href']}")
    assert [links(first), links(second)] == [opened[:PAGE_LENGTH], opened[PAGE_LENGTH:]]
    assert not first.select("[rel=prev]") + second.select("[rel=next]")
    assert links(page(reader, f"/{second.select_one('[rel=prev]')['href']}")) == links(first)
    for bad in ("3", "0", "-1", "x", "9" * 5000):
        assert links(page(reader, f"/?{key}={bad}")) == links(first)


def test_the_rooms_next_step_is_to_invite_and_then_to_start(ana, bia):
    bia.game_id = ana.open_table()["id"]
    room = f"/games/{ana.game_id}/"
    assert [yellow(ana, room), yellow(bia, room)] == [["Invite friends"], ["Take a seat"]]
    assert "Copy the link" in page(ana, room).text
    bia.post("join")
    assert [yellow(ana, room), yellow(bia, room)] == [["Start the game"], []]
    assert [len(page(ana, room).select(f"#seats {each}")) for each in (".face", ".vacant")] == [2, 2]


def test_a_host_can_still_start_before_a_set_time_but_is_not_urged_to(ana, bia, clock):
    ana.open_table(bia, starts_at=(clock.now() + timedelta(days=1)).isoformat())
    room = f"/games/{ana.game_id}/"
    assert yellow(ana, room) == ["Invite friends"]
    assert words(page(ana, room).select_one("#not-waiting #start")) == "Start now instead"


def test_a_rematch_warns_before_a_bot_takes_the_seat_of_someone_who_is_awaited(table, ana):
    table("red-1", "red-3 red-4")
    ana.play("red-1")
    room = page(ana, f"/games/{ana.post('rematch')['id']}/")
    assert not room.select("#seat-a-bot, .primary")
    assert "Still awaited: Bia" in words(room.select_one("#room-options"))


def test_only_those_at_the_table_see_who_is_invited(client, ana, bia, zeca):
    invite = ana.open_table()["invite"]
    ana.post("invite", name="Bia")
    room = f"/games/{ana.game_id}/"
    assert "Bia" in page(ana, room).select_one("#seats .expected").text
    assert "Bia" not in page(zeca, room).select_one("#seats").text + client.get(f"/join/{invite}/").text


def test_a_room_over_days_asks_nothing_before_the_first_move(ana, bia):
    ana.open_table(bia, pace="days")
    assert not page(ana, f"/games/{ana.game_id}/").select("#try, #slap, #push")
