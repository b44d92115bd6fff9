from datetime import timedelta

import pytest

from games.accounts.models import User
from games.moderation.actions import ActionKind, ModerationAction
from games.moderation.services import moderate
from tests.support.players import cards

pytestmark = pytest.mark.django_db


@pytest.fixture
def seven(table, ana):
    """The version at which Ana's 7 landed."""
    table("red-7 green-7 green-1 green-2", "red-7 red-1 red-2", "red-3 red-4", cut_seconds=0)
    return ana.play("red-7")["version"]


def said(view):
    return [(line["name"], line["text"]) for line in view["chat"]]


def test_players_write_and_spectators_read(table, ana, zeca):
    table("red-1 red-2", "red-3 red-4")
    before = ana.view()
    view = ana.post("chat", text="<b>olá</b> 🎉")
    assert (view["version"], cards(view)) == (before["version"] + 1, [2, 2])
    assert said(zeca.view()) == [("Ana", "<b>olá</b> 🎉")]
    assert zeca.refusal("chat", text="hi") == (403, "not_seated")


def test_a_view_has_the_last_thirty_messages_in_order(ana, settings):
    settings.RATE_LIMITS = False
    ana.open_table()
    for number in range(32):
        view = ana.post("chat", text=str(number))
    assert [line["text"] for line in view["chat"]] == [str(number) for number in range(2, 32)]


@pytest.mark.parametrize("text", ["", "  \n", "x" * 501, "a\0b", "\udc00", 7, None], ids=lambda text: ascii(text)[:9])
def test_what_is_no_message_is_refused(ana, text):
    ana.open_table()
    assert ana.refusal("chat", text=text) == (422, "malformed")


def test_a_message_under_a_seven_costs_a_card_once(seven, bia):
    bia.post("chat", text="oops", id="m", seen=seven)
    view = bia.post("chat", text="oops", id="m", seen=seven)
    assert said(view) == [("Bia", "oops")]
    assert cards(view) == [3, 4, 2]
    assert view["chat"][0]["talk"] is True


def test_a_message_typed_before_the_seven_is_handed_back(seven, bia):
    assert bia.refusal("chat", text="oops", seen=seven - 1) == (409, "unsent")
    assert said(bia.view()) == []
    assert cards(bia.view()) == [3, 3, 2]


def test_the_fourth_message_of_a_silence_is_handed_back_even_after_another_seven(seven, bia, caio):
    for _ in range(3):
        caio.post("chat", text="la")
    bia.play("red-7")
    assert caio.refusal("chat", text="la") == (409, "unsent")
    assert cards(bia.post("chat", text="mine", seen=seven)) == [3, 3, 5]


def test_a_new_silence_starts_a_new_count(table, ana, bia):
    table("red-7 red-7 green-1 green-2", "red-1 red-2", cut_seconds=0)
    ana.play("red-7")
    for _ in range(3):
        bia.post("chat", text="la")
    bia.play("red-1")
    assert cards(bia.post("chat", text="free")) == [3, 4]
    ana.play("red-7")
    assert cards(bia.post("chat", text="la")) == [2, 5]


def test_a_resigned_player_has_no_cards_to_pay_with(seven, caio):
    caio.move("resign")
    view = caio.post("chat", text="bye")
    assert said(view) == [("Caio", "bye")]
    assert cards(view) == [3, 3, 0]


def test_the_longest_message_and_id_are_taken_and_an_id_counts_only_in_its_game(ana):
    for _ in range(2):
        ana.open_table()
        assert said(ana.post("chat", text="é" * 500, id="i" * 64)) == [("Ana", "é" * 500)]


@pytest.mark.parametrize("state", ["playing", "paused", "replaced", "resigned"])
def test_the_view_says_that_talk_costs_exactly_when_it_does(table, mod, ana, bia, state):
    game_id = table("red-7 red-1 red-2", "red-3 red-4", "red-6 red-8", public=False)
    ana.play("red-7")
    if state == "paused":
        ana.post("pause")
    if state == "replaced":
        mod.do("replace", f"games/game/{game_id}", player=User.named("Bia").pk)
    if state == "resigned":
        bia.move("resign")
    before = bia.view()
    assert before["talk_costs"] == (state == "playing")
    assert cards(bia.post("chat", text="la"))[1] == cards(before)[1] + before["talk_costs"]


def test_all_of_a_tables_chat_can_be_read_page_by_page(settings, ana, bia, zeca):
    settings.RATE_LIMITS = False
    zeca.game_id = ana.open_table(bia, public=False)["id"]
    for number in range(70):
        view = (ana, bia)[number % 2].post("chat", text=str(number))
    lines, older = view["chat"], view["older_chat"]
    while older:
        page = bia.get(f"chat?before={older}")
        lines, older = page["items"] + lines, page["older_chat"]
    assert [line["text"] for line in lines] == [str(number) for number in range(70)]
    ana.request("PUT", "/me/blocked/Bia")
    assert {line["name"] for line in ana.get(f"chat?before={view['older_chat']}")["items"]} == {"Ana"}
    assert zeca.request("GET", "chat").status_code == 404


def test_a_mute_leaves_the_view_and_the_page_once_it_is_lifted_or_over(table, clock, ana, bia, mod):
    def shown():
        view = ana.view()
        banners = [banner.kind for banner in User.named("Ana").standing_banners]
        return bool(view["muted_until"]), [note["action"] for note in view["notes"]], banners

    def do(kind):
        until = clock.now() + timedelta(hours=1)
        moderate(
            ModerationAction(
                moderator=User.named("Mod"), kind=kind, reason="Rude", player=User.named("Ana"), until=until
            )
        )

    table("red-1 red-2", "red-3 red-4", pace="days")
    do(ActionKind.MUTE)
    assert shown() == (True, ["mute"], ["muted"])
    assert bia.view()["muted_until"] is None
    do(ActionKind.UNMUTE)
    assert shown() == (False, ["unmute"], [])
    do(ActionKind.MUTE)
    clock.skip(3601)
    assert shown() == (False, ["unmute", "mute"], [])
