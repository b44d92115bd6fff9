import pytest
from django.db import DatabaseError, transaction
from django.utils import timezone

from games.accounts.models import User
from games.models import AuditEntry, Game, LoggedMove, Message
from games.tables.tasks import sweep
from tests.support.forms import squeezed
from tests.support.players import cards
from tests.support.rigging import make_moderator, set_user

pytestmark = pytest.mark.django_db

HANDS = ("red-1 yellow-skip yellow-2", "yellow-reverse yellow-3", "red-3 red-4")


@pytest.fixture
def page(table):
    return f"games/game/{table(*HANDS, draw='blue-8 blue-4 blue-3', cut_seconds=0, public=False)}"


def pk(name):
    return User.named(name).pk


def test_the_front_page_shows_what_needs_attention(page, clock, mod, ana):
    ana.press("report", reason="Odd")
    clock.skip(45)
    front = squeezed(mod.browser.get("/admin/").text)
    for figure in ("1</b> Open reports", "1</b> Running games", "1</b> Overdue deadlines", "Silent</b>"):
        assert figure in front
    sweep()
    assert "Alive</b>" in squeezed(mod.browser.get("/admin/").text)


def test_a_game_is_found_by_player_and_no_page_shows_a_secret(page, mod, ana, bia):
    ana.play("red-1")
    bia.move("draw")
    ana.post("chat", text="<script>hi</script>")
    bia.press(f"report/{Message.objects.get().number}", reason="<b>rude</b>")
    set_user("Mod", is_superuser=True)
    assert "Ana, Bia" in mod.browser.get("/admin/games/game/?q=bia&status__exact=playing&pace__exact=live").text
    assert "Ana, Bia" not in mod.browser.get("/admin/games/game/?q=zeca").text

    game = Game.objects.get()
    pages = [page, f"games/message/{Message.objects.get().pk}", f"games/report/{game.reports.get().pk}"]
    for text in (mod.browser.get(f"/admin/{each}/change/").text for each in pages):
        assert ("Ana played a red 1." in text, "Bia drew 1 card." in text, "&lt;script&gt;hi" in text) == (True,) * 3
        assert [secret for secret in (game.seed, game.invite, "yellow", "blue", "<b>rude") if secret in text] == []


@pytest.mark.parametrize(
    "query",
    [
        "game/?seed__startswith=a",
        "message/?game__seed__gt=a",
        "report/?game__snapshot=a",
        "auditentry/?action__exact=%00",
    ],
)
def test_a_secret_cannot_be_spelled_out_with_filters(mod, query):
    assert mod.browser.get(f"/admin/games/{query}").status_code == 400


def test_not_even_a_superuser_edits_a_game(page, mod):
    set_user("Mod", is_superuser=True)
    for path in (f"{page}/change", f"{page}/delete", "games/game/add"):
        assert mod.browser.post(f"/admin/{path}/").status_code == 403


def test_an_action_needs_a_reason_tells_the_table_and_is_logged(page, mod, ana):
    assert "Reason: This field is required." in mod.do("pause", page, reason=" ")
    assert ana.view()["status"] == "playing"
    assert AuditEntry.objects.count() == 0
    mod.do("pause", page, reason="Looking into a report")
    assert "A moderator paused the game." in ana.browser.get(f"/games/{ana.game_id}/").text
    log = mod.browser.get("/admin/games/auditentry/").text
    assert "Looking into a report" in log
    assert ">Mod<" in log


def test_a_moderators_pause_outranks_the_hosts_and_keeps_the_time(page, clock, mod, ana):
    clock.run(10)
    ana.press("pause")
    clock.run(100)
    mod.do("pause", page)
    assert "not under a pause that you can lift" in ana.press("resume").text
    clock.run(100)
    mod.do("resume", page)
    mod.do("more_time", page)
    assert clock.until(ana.view()["turn_ends_at"]) == 50


def test_timing_out_and_removing_are_moves_in_the_log(page, mod, ana):
    mod.do("time_out", page)
    assert "Choose a player" in mod.do("remove", page)
    mod.do("remove", page, player=pk("Bia"))
    assert [move.body for move in LoggedMove.objects.all()] == [
        {"seat": 0, "do": "timeout"},
        {"seat": 1, "do": "resign"},
    ]
    assert cards(ana.view()) == [4, 0, 2]
    assert AuditEntry.objects.count() == 2


def test_a_replaced_player_cannot_take_the_seat_back(page, clock, mod, ana):
    mod.do("replace", page, player=pk("Ana"))
    assert ana.refused("play", card="red-1") == ana.refused("resign") == "replaced"
    view = ana.post("back")
    assert (view["players"][0]["bot"], view["legal"]) == (True, [])
    clock.run(2)
    assert ana.view()["top"] == "red-1"


def test_a_game_is_ended_without_a_result(page, mod, ana):
    mod.do("end", page)
    assert ana.view()["status"] == "abandoned"
    assert ana.view()["winner"] is None


def test_a_finished_game_is_annulled(table, clock, mod, ana):
    page = f"games/game/{table('red-1', 'red-2 red-3')}"
    assert "Select a valid choice" in mod.do("annul", page)
    ana.play("red-1")
    mod.do("annul", page)
    assert ana.view()["annulled"]
    clock.run(0)
    assert "Annulled" in ana.browser.get("/history/").text


def test_a_hidden_message_leaves_the_table(page, mod, ana, bia):
    version = ana.post("chat", text="rude")["version"]
    mod.do("hide", f"games/message/{Message.objects.get().pk}")
    assert bia.view()["chat"] == []
    assert bia.view()["version"] == version + 1


def test_a_moderator_cannot_act_on_a_game_they_sit_in(page, ana, bia):
    make_moderator("Bia")
    ana.post("chat", text="hi")
    for action, on in [
        ("end", page),
        ("hide", f"games/message/{Message.objects.get().pk}"),
        ("ban", f"accounts/user/{pk('Ana')}"),
    ]:
        answer = bia.browser.post(
            f"/admin/{on}/moderate/", {"action": action, "reason": "Losing", "hours": 0}, follow=True
        )
        assert "another moderator must do it" in answer.text
    assert ana.view()["notes"] == []
    assert len(ana.view()["chat"]) == 1
    assert AuditEntry.objects.count() == 0


def test_a_superuser_can_and_the_table_is_told(page, ana, bia):
    set_user("Bia", is_staff=True, is_superuser=True)
    bia.browser.post(f"/admin/{page}/moderate/", {"action": "time_out", "reason": "Asleep"})
    assert "Bia, acting as the site" in ana.browser.get(f"/games/{ana.game_id}/").text


@pytest.mark.parametrize("tamper", [lambda log: log.update(reason="Other"), lambda log: log.delete()])
def test_the_database_refuses_to_change_the_audit_log(page, mod, tamper):
    mod.do("pause", page)
    with pytest.raises(DatabaseError, match="audit log cannot be changed"), transaction.atomic():
        tamper(AuditEntry.objects.all())


def test_a_moderator_cannot_ban_for_a_game_they_lost_but_their_waiting_table_is_no_shield(mod, ana):
    mod.open_table(ana)
    mod.post("start")
    ana.post("chat", text="easy")
    mod.move("resign")
    assert "another moderator must do it" in mod.do("ban", f"games/message/{Message.objects.get().pk}")
    mod.open_table(ana)
    assert "Done: Ban." in mod.do("ban", f"accounts/user/{pk('Ana')}")


def test_a_replaced_player_cannot_talk_cards_into_the_bots_hand(table, mod, ana, bia):
    game_id = table("red-7 red-1 red-2", "red-3 red-4")
    ana.play("red-7")
    mod.do("replace", f"games/game/{game_id}", player=pk("Bia"))
    assert cards(bia.post("chat", text="la")) == [2, 2]


def test_a_refused_moderator_gets_the_form_back_as_it_was(table, mod):
    page = mod.do("remove", f"games/game/{table('red-1 red-2', 'red-3 red-4')}", reason="A long <reason>")
    assert "Choose a player" in page
    assert "A long &lt;reason&gt;</textarea>" in page
    page = mod.do("ban", f"accounts/user/{User.named('Ana').pk}", hours=0, reason="")
    assert '<option value="0" selected>' in page


def test_the_reason_is_shown_even_when_nothing_is_left_to_do(table, mod):
    page = f"games/game/{table('red-1 red-2', 'red-3 red-4')}"
    mod.do("end", page)
    assert "The reason that you had typed:</b> Too late" in mod.do("end", page, reason="Too late")


def test_the_admins_page_of_a_long_game_is_paged(ana, mod):
    game, author = Game.objects.get(pk=ana.open_table()["id"]), User.named("Ana")
    said = (Message(game=game, author=author, number=n, text=f"<{n}>", at=timezone.now()) for n in range(1, 451))
    Message.objects.bulk_create(said)
    Game.objects.update(version=450)
    pages, query = [], ""
    while query is not None:
        shown = mod.browser.get(f"/admin/games/game/{game.pk}/change/{query}").context
        pages.append([line.message.number for line in shown["timeline"]])
        query = f"?before={shown['earlier']}" if shown["earlier"] else None
    assert [len(page) for page in pages] == [200, 200, 50]
    assert sorted(number for page in pages for number in page) == list(range(1, 451))
