import pytest

from games.accounts.models import User
from games.accounts.site_settings import WordList
from tests.support.groups import Circle, enter
from tests.support.players import cards

pytestmark = pytest.mark.django_db

HANDS = ("red-7 red-2 red-3", "red-4 red-6 red-8")
WORDS = "cu\nIdiôta, filho da mãe\n🖕"
MODES = ["free", "phrases", "off"]


def what_passes(player):
    sent = {"text": "oi", "phrase": "good_game"}
    return [kind for kind, value in sent.items() if player.request("POST", "chat", {kind: value}).status_code < 300]


@pytest.mark.parametrize(
    "text",
    [
        "CU",
        "vai tomar no cú!",
        "seu IDIOTA",
        "idi\u200bota",
        "\uff49diota",
        "idi\u043eta",
        "Filho  da-mae",
        "oi🖕🏽",
        "idiota123",
    ],
)
def test_a_listed_word_is_found_whatever_its_case_or_accents(text):
    assert WordList.of(WORDS).found_in(text)


@pytest.mark.parametrize(
    "text", ["cuidado", "documento", "Curitiba", "açúcar", "cuíca", "filho da tia", "mãe", "👍", ""]
)
def test_an_innocent_word_that_holds_one_passes(text):
    assert WordList.of(WORDS).found_in(text) is None


@pytest.mark.parametrize(
    ("text", "word"),
    [("seu i d i o t a", "idiota"), ("i.d.i.o.t.a!", "idiota"), ("1d10t4", "idiota"), ("joguei 1 e 0", None)],
)
def test_nor_do_spaces_or_digits_disguise_one(text, word):
    assert WordList.of("idiota, ieo").found_in(text) == word


@pytest.mark.parametrize("of_the_site", MODES)
@pytest.mark.parametrize("of_the_table", [None, *MODES])
def test_the_stricter_of_the_site_and_the_table_applies(host, ana, bia, of_the_site, of_the_table):
    host.save(chat_mode=of_the_site)
    ana.open_table(bia, chat_mode=of_the_table)
    mode = max(of_the_site, of_the_table or "free", key=MODES.index)
    assert bia.view()["chat_mode"] == mode
    assert what_passes(bia) == {"free": ["text", "phrase"], "phrases": ["phrase"], "off": []}[mode]


def test_the_sites_mode_reaches_a_running_game_and_can_be_lifted(host, table, ana, django_capture_on_commit_callbacks):
    table(*HANDS)
    for mode, passes in (("off", []), ("free", ["text", "phrase"])):
        version = ana.view()["version"]
        with django_capture_on_commit_callbacks(execute=True):
            host.save(chat_mode=mode)
        assert ana.view()["chat_mode"] == mode
        assert ana.view()["version"] > version
        assert what_passes(ana) == passes


def test_a_groups_mode_holds_at_its_running_tables(ana, bia):
    group = Circle(ana, bia, table={"pace": "days"})
    group.deal()
    group.post("settings", table={"chat_mode": "phrases"})
    assert bia.refusal("chat", text="oi") == (409, "phrases_only")
    assert bia.view()["chat_mode"] == "phrases"


@pytest.mark.parametrize(
    ("choice", "code"),
    [({"chat_mode": "off"}, "chat_off"), ({"chat_mode": "phrases"}, "phrases_only"), ({}, "barred_word")],
)
def test_a_refused_message_costs_no_card_under_a_seven(host, table, ana, bia, choice, code):
    table(*HANDS, cut_seconds=0)
    seen = ana.play("red-7")["version"]
    host.save(barred_words=WORDS, **choice)
    assert bia.refusal("chat", text="Idiota", seen=seen) == (409, code)
    assert cards(bia.view()) == [2, 3]
    host.save(chat_mode="free")
    bia.post("chat", text="Cuidado", seen=seen)
    assert cards(bia.view()) == [2, 4]


def test_new_names_are_checked_and_old_ones_stay(host, ana, bia):
    invite = ana.open_table(name="Mesa idiota")["invite"]
    host.save(barred_words=WORDS)
    assert ana.refusal("/games", name="Só IDIOTA") == (409, "barred_word")
    assert ana.refusal("/groups", name="Os idiota") == (409, "barred_word")
    assert ana.post("settings", name="Mesa idiota", seats=5)["seats"] == 5
    assert "is not allowed on this site" in enter(f"/join/{invite}/", "ZeIdiota")[1].text
    assert "is not allowed on this site" in bia.browser.post("/settings/name/", {"name": "Bia Cú"}).text
    enter(f"/join/{invite}/", "Cuca")
    assert sorted(User.objects.values_list("username", flat=True)) == ["Ana", "Bia", "Cuca", "Dona"]


def test_a_tables_form_keeps_a_mode_that_the_sites_has_overtaken(host, ana):
    ana.open_table(chat_mode="phrases")
    for of_the_site in ("phrases", "off"):
        host.save(chat_mode=of_the_site)
        assert '<option value="phrases" selected>' in ana.browser.get(f"/games/{ana.game_id}/settings/").text


def test_a_game_that_has_just_ended_follows_the_sites_mode(host, table, ana, django_capture_on_commit_callbacks):
    table(*HANDS)
    ana.move("resign")
    with django_capture_on_commit_callbacks(execute=True):
        host.save(chat_mode="off")
    assert ana.view()["chat_mode"] == "off"
