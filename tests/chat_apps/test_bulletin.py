from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.chat_apps.messages import Message, Section, length_of
from tests.support import rigging
from tests.support.groups import Circle
from tests.support.tournaments import Cup

pytestmark = pytest.mark.django_db

MINUTE, HOUR, DAY = 60, 3600, 86_400
OVER_DAYS = {"pace": "days", "turn_seconds": 7 * DAY, "seats": 3, "cut_seconds": 0}


def text_of(group, by=None):
    return (by or group.organiser).get(f"{group.path}/bulletin")["text"]


def deal(group, *players):
    """The first is on turn."""
    group.deal()
    for each in players:
        each.post("orders", forced=False)
    hands = {each.name: f"red-{at} red-{at + 5} blue-8" for at, each in enumerate(players, 1)}
    rigging.lay_out(players[0].game_id, hands, players[0].name)


def test_a_bulletin_worked_out_by_hand(ana, bia, caio, clock):
    rigging.set_user("Caio", time_zone="America/Recife")
    group = Circle(ana, bia, caio, table=OVER_DAYS)
    group.deal()
    rigging.lay_out(ana.game_id, {"Bia": "red-1", "Caio": "blue-1", "Ana": "blue-2 blue-3"}, "Bia")
    bia.play("red-1")
    deal(group, caio, ana, bia)
    clock.skip(2 * DAY + 5 * HOUR)
    ana.post("chat", text="vai, Caio")
    group.post("rounds", starts_at=(clock.now() + timedelta(days=1)).isoformat())
    others = " and ".join(seat["name"] for seat in ana.view()["players"] if seat["name"] != "Caio")
    assert text_of(group, caio).split("\n\n") == [
        "UNO · Os Silva",
        f"⏳ Who is awaited\n• Caio, for 2 days (playing {others})",
        "🏁 Results\n• Bia beat Caio and Ana.",
        "📊 Season 1\n🥇 Bia: 10 points\n🥈 Caio: 1 point\n3. Ana: 0 points",
        "📅 Next round: Thursday, 7 March, 14:00 (Recife time)",
        f"http://testserver{group.link}",
    ]
    caio.play("red-1")
    clock.skip(3 * HOUR)
    assert ", for 3 hours" in text_of(group)
    assert "De quem é a vez" in ana.request("GET", f"{group.path}/bulletin", **{"Accept-Language": "pt"}).json()["text"]


def test_results_run_from_the_last_one_that_was_sent(family, ana, bia, caio, clock):
    family.play_a_round(bia)
    clock.skip(HOUR)
    assert "Bia beat" in text_of(family) == text_of(family)
    assert "Bia beat" in family.post("bulletin", caio)["text"]
    clock.skip(29 * MINUTE)
    assert "Bia beat" in text_of(family)
    family.play_a_round(caio)
    clock.skip(2 * MINUTE)
    assert ("Bia beat" in text_of(family), "Caio beat" in text_of(family)) == (False, True)


def test_it_covers_tournaments_and_champions_and_no_annulled_game(family, mod, ana, bia, caio):
    family.play_a_round(caio)
    mod.do("annul", f"games/game/{caio.game_id}")
    night = Cup(ana, bia, circle=family, name="Copa")
    assert "Copa: the check-in is open." in text_of(family)
    [final] = night.start()
    assert "Who is awaited" in text_of(family)
    night.finish(final, "Bia")
    night.read()
    assert "• Bia beat Ana.\n\n🏆 Copa goes to Bia." in text_of(family)
    assert "Caio beat" not in text_of(family)


@pytest.mark.slow
def test_every_table_is_in_it_for_as_many_queries(person, ana):
    counts = []
    for prefix, size in (("a", 4), ("b", 24)):
        group = Circle(ana, *(person(f"{prefix}{n}") for n in range(size - 1)), table=OVER_DAYS | {"seats": 2})
        group.play_a_round()
        group.deal()
        text_of(group)
        with CaptureQueriesContext(connection) as made:
            assert text_of(group).count("(playing") == size // 2
        counts.append(len(made))
    assert counts[0] == counts[1]


def test_the_organiser_is_offered_it_after_a_deal_a_rounds_end_and_a_seasons_end(ana, bia, clock):
    group = Circle(ana, bia, table=OVER_DAYS)

    def offer_and_send(page):
        assert "Tell your chat" not in group.page(by=bia).text
        clock.skip(1)
        ana.browser.post(f"{group.path}/bulletin/")
        clock.skip(1)
        assert "Tell your chat" not in group.page().text
        assert "Send today’s bulletin" in group.page().text
        return page.text

    assert "bulletin/" not in group.page().text
    assert "The cards are dealt. Tell" in offer_and_send(ana.browser.post(f"{group.path}/deal/", follow=True))
    bia.post(f"/games/{group.read()['running'][0]}/moves", do="resign")
    assert "The round has ended. Tell" in offer_and_send(group.page())
    assert "The season has ended. Tell" in offer_and_send(ana.browser.post(f"{group.path}/seasons/1/end/", follow=True))


def test_names_stay_text_on_its_page_and_for_whatsapp(person, ana):
    group = Circle(ana, person("_Bia_"), person("a_b"), name="<b>*Os* ~Silva~</b>", table=OVER_DAYS)
    group.deal()
    page = group.page("bulletin/")
    assert "<b>" not in page.text.partition("<main")[2]
    assert page.context["text"].replace("\u2060", "") == text_of(group)
    for mark in ("*O", "~S", "_B"):
        assert mark not in page.context["text"].rpartition("http")[0]
    assert "a_b" in page.context["text"]


def test_a_message_is_cut_at_whole_lines_and_keeps_its_headings_and_its_address():
    message = Message([Section("A", [f"😀 line {n}" for n in range(500)]), Section("B", ["one"])], "http://x/")
    text = message.text(200)
    assert 185 < length_of(text) <= 200
    assert text.endswith("😀 line 15\n… and 484 more\n\nB\none\n\nhttp://x/")
