from typing import get_args

import pytest

from games.accounts.models import FOR_GOOD
from games.engine.formats.requests import Phrase
from games.models import Message
from games.tables.chat import PHRASES
from tests.support import rigging
from tests.support.groups import enter
from tests.support.players import cards

pytestmark = pytest.mark.django_db


def test_every_phrase_of_the_schema_has_its_words():
    assert set(get_args(Phrase)) == set(PHRASES)


def test_each_reader_gets_a_phrase_in_their_own_language(table, ana, bia):
    table("red-1 red-2", "red-3 red-4")
    in_portuguese = {"Accept-Language": "pt-BR"}
    ana.request("POST", "chat", {"phrase": "good_game"}, **in_portuguese)
    assert [(line["phrase"], line["text"]) for line in bia.view()["chat"]] == [("good_game", "Good game!")]
    assert bia.request("GET", "", **in_portuguese).json()["chat"][0]["text"] == "Bom jogo!"
    assert bia.request("GET", "chat", **in_portuguese).json()["items"][0]["text"] == "Bom jogo!"
    assert bia.request("GET", "events", **in_portuguese).json()["chat"][0]["text"] == "Bom jogo!"
    assert Message.objects.get().text == "Good game!"


@pytest.mark.parametrize("body", [{"id": "a"}, {"phrase": "good_game", "text": "hi"}, {"phrase": "you_stink"}])
def test_a_message_is_either_text_or_a_known_phrase(table, ana, body):
    table("red-1 red-2", "red-3 red-4")
    answer = ana.request("POST", "chat", body)
    assert answer.status_code == 422
    assert "phrase" in answer.json()["message"]


def test_under_a_7_a_reaction_costs_one_card_however_often_it_is_sent(table, ana, bia):
    table("red-7 red-2 red-1", "red-3 red-4")
    ana.play("red-7")
    for _ in range(2):
        view = bia.post("chat", phrase="laugh", id="once")
    assert cards(view) == [2, 3]
    assert [line["talk"] for line in view["chat"]] == [True]


def test_mutes_and_blocks_hold_for_reactions(table, ana, bia, caio):
    table("red-1 red-2", "red-3 red-4", "red-6 red-8")
    rigging.set_user("Caio", muted_until=FOR_GOOD)
    ana.request("PUT", "/me/blocked/Bia")
    assert caio.refusal("chat", phrase="clap") == (403, "muted")
    assert len(bia.post("chat", phrase="clap")["chat"]) == 1
    assert ana.view()["chat"] == []


def test_an_account_of_a_name_alone_may_react_where_it_may_not_write(ana):
    enter(f"/join/{ana.open_table()['invite']}/", "Vó Lia")
    rigging.set_user("Ana", name_only=True)
    assert ana.refusal("chat", text="oi") == (403, "name_only")
    assert ana.post("chat", phrase="good_luck")["chat"][0]["phrase"] == "good_luck"


def test_bots_react_now_and_then(table, ana):
    def reaction_to_a_swap():
        table("red-0 red-1 red-2 red-3", "blue-2 blue-6", people=1)
        return ana.play("red-0", swap=1)["reaction"]

    said = [reaction for _ in range(25) if (reaction := reaction_to_a_swap())]
    assert 0 < len(said) < 18
    assert {reaction["seat"] for reaction in said} == {1}
    assert not Message.objects.exists()


@pytest.mark.parametrize(("card", "reacts"), [("red-6", True), ("red-7", False)])
def test_a_bot_that_is_cut_has_its_say_unless_it_is_by_a_7(table, ana, monkeypatch, card, reacts):
    monkeypatch.setattr("games.tables.chat.SHARE_OF_OCCASIONS", 1)
    table(f"{card} {card} red-1 red-2", "blue-2 blue-6", "blue-2 blue-6", people=1)
    ana.play(card)
    assert (ana.move("cut", card=card)["reaction"] is not None) == reacts
