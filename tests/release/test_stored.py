"""What a site stored under each release opens whole, on SQLite and on PostgreSQL.

These use pages, the API, commands and tasks, and not the site's modules.
"""

import json
import random
import re
from collections import Counter
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from functools import cache
from html import unescape
from io import StringIO

import pytest
import time_machine

from tests.release.loading import RELEASES, in_todays_names, load, lost, rows_of, stored_rows, unexplained
from tests.release.make import SECRET_KEY
from tests.support.players import Player, run_bots
from tests.support.sites import Site

pytestmark = pytest.mark.slow

SITES = {release: json.loads((folder / "site.json").read_text()) for release, folder in RELEASES.items()}
GAMES_DEALT = {"0.1.0": 15, "0.2.0": 30}
RUNNING = ["waiting", "owing", "slap", "reflex slap", "paused", "away", "everyone away", "with a bot"]
# Groups, series, plans and accounts that have only a name came with this release.
WITH_GROUPS = "0.2.0"

each_release = pytest.mark.parametrize("release", RELEASES)


def migrate(release, days_later):
    from django.core.management import call_command

    with time_machine.travel(datetime.fromisoformat(SITES[release]["now"]) + timedelta(days=days_later)):
        call_command("migrate", verbosity=0)


@pytest.fixture(scope="module")
def upgrade(request, tmp_path_factory):
    @cache
    def upgrade(release, database, days_later=0):
        url = request.getfixturevalue("postgres").new_database() if database == "PostgreSQL" else ""
        site = Site(tmp_path_factory.mktemp("released"), DATABASE_URL=url, UNO_SECRET_KEY=SECRET_KEY)
        sites.enter_context(site).inside(load, RELEASES[release])
        site.inside(migrate, release, days_later)
        audit = site.command("audit")
        assert audit.stdout == f"Games replayed: {GAMES_DEALT[release]}. All match their snapshots.\n", audit.stderr
        return site

    with ExitStack() as sites:
        yield upgrade


@pytest.fixture
def release():
    return WITH_GROUPS


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def upgraded(request, upgrade, release):
    return upgrade(release, request.param)


def browser(cookie=None):
    from django.test import Client

    made = Client(SERVER_NAME="localhost")
    if cookie:
        made.cookies["sessionid"] = cookie
    return made


def run_task(name, *arguments):
    from games.infra.celery import app

    app.tasks[name](*arguments)


def games():
    from django.apps import apps

    return apps.get_model("games", "Game").objects


@contextmanager
def as_it_was_left(release):
    """Its people, at the moment when the release stopped. Whatever they do is rolled back."""
    from django.db import transaction

    from games.infra.celery import app

    app.loader.import_default_modules()
    api, site = browser(), SITES[release]

    def send(method, path, body, headers):
        return api.generic(method, path, body, "application/json", headers=headers)

    with time_machine.travel(datetime.fromisoformat(site["now"]), tick=False) as clock, transaction.atomic():
        yield {name: Player(send, name, token, None) for name, token in site["tokens"].items()}, clock
        transaction.set_rollback(True)


@each_release
def test_every_row_is_whole(upgraded, release):
    stored, found = {(row["model"], row["pk"]): row for row in upgraded.inside(stored_rows)}, []
    for row in map(in_todays_names, rows_of(RELEASES[release])):
        now = stored.get((row["model"], row["pk"]), {"fields": "is missing"})["fields"]
        if (release, row["model"]) == ("0.1.0", "games.standing"):
            # Slaps were counted in steps of 10 ms, and are now counted exactly.
            steps = Counter(str(int(ms) // 10 * 10) for ms in Counter(now["slaps"]).elements())
            assert steps == row["fields"].pop("slaps")
        found += lost(row["fields"], now, f"{row['model']}.{row['pk']}")
    assert unexplained(release, found) == []


def places_and_results():
    ended = games().filter(ended_at__isnull=False, started_at__isnull=False)
    seats = [seat for game in ended for seat in game.players.all()]
    return [(seat.place, [row.place for row in seat.game.results.filter(user=seat.person)]) for seat in seats]


@each_release
def test_every_seat_of_an_ended_game_has_the_place_that_its_result_has(upgraded):
    found = upgraded.inside(places_and_results)
    assert any(results for _, results in found)
    assert [(place, results) for place, results in found if not place or results not in ([], [place])] == []


def ask(release, questions, *, rebuild):
    from django.core.management import call_command

    with as_it_was_left(release) as (people, _):
        if rebuild:
            call_command("rebuild_ratings", stdout=StringIO())
        return {name: {path: people[name].get(path) for path in paths} for name, paths in questions.items()}


@each_release
@pytest.mark.parametrize("rebuild", [False, True], ids=["as stored", "after rebuild_ratings"])
def test_the_api_gives_the_same_views_clocks_results_and_standings(upgraded, release, rebuild):
    answers = json.loads((RELEASES[release] / "answers.json").read_text())
    assert unexplained(release, lost(answers, upgraded.inside(ask, release, answers, rebuild=rebuild))) == []


def home_pages(release):
    login = SITES[release]["login"]
    with as_it_was_left(release):
        by_password = browser()
        by_password.post("/accounts/login/", {"login": login["name"], "password": login["password"]})
        return [each.get("/").text for each in (browser(login["cookie"]), by_password)]


@each_release
def test_a_login_and_its_password_still_work(upgraded, release):
    for page in upgraded.inside(home_pages, release):
        assert "Hello, Caio!" in page
        assert "Ana invites you to play UNO" in page


def unopened_pages(release):
    from django.contrib.auth import get_user_model

    site, statuses = SITES[release], {}
    with as_it_was_left(release) as (people, _):
        visitor = browser()
        for game in games().all():
            visitor.force_login(game.players.exclude(user=None)[0].user)
            for path in ("/", "/history/", f"/games/{game.pk}/", f"/games/{game.pk}/match/"):
                statuses[path] = visitor.get(path, follow=True).status_code
        for name, person in people.items():
            for group in person.get("/groups"):
                for page in ("", "games/", "members/", "seasons/1/", "seasons/1/standings.csv"):
                    path = f"/groups/{group['id']}/{page}"
                    statuses[name, path] = browser(site["cookies"][name]).get(path).status_code
        visitor.force_login(get_user_model().objects.get(username="admin"))
        pages = ["games/report/1", "games/message/1", *(f"games/game/{pk}" for pk in site["games"].values())]
        for page in [*pages, *(f"groups/group/{pk}" for pk in site.get("groups", {}).values())]:
            statuses[page] = visitor.get(f"/admin/{page}/change/").status_code
        return {path: status for path, status in statuses.items() if status != 200}


@each_release
def test_the_pages_of_every_game_and_group_open(upgraded, release):
    assert upgraded.inside(unopened_pages, release) == {}


def play_out(game_id, people, clock):
    """Plays it to its end, and then the rest of its series. Returns the last view of each game."""
    from django.utils import timezone

    dice = random.Random(game_id)
    players = [people[seat.name] for seat in games().get(pk=game_id).players.filter(bot="")]
    for player in players:
        player.game_id = game_id
    while (game := games().get(pk=game_id)).status not in ("finished", "abandoned") or game.deadline:
        assert not game.set_aside_at
        offers = ((player, legal) for player in players if (legal := player.view()["legal"]))
        if game.deadline > timezone.now() and (offer := next(offers, None)):
            offer[0].move(**dice.choice(offer[1]), uno=True)
        else:
            clock.move_to(max(game.deadline, timezone.now()))
            run_task("games.meet_deadline", game_id)
    view = players[0].view()
    following = view["series"] and view["series"]["next"]
    return [view, *(play_out(following, people, clock) if following else [])]


def play_on(release, name):
    """Returns the last views, what the audit says, and whether all its people have a result."""
    from django.core.management import call_command

    game = games().get(pk=SITES[release]["games"][name])
    with as_it_was_left(release) as (people, clock):
        if call := {"waiting": "start", "paused": "resume"}.get(name):
            people[game.host.username].post(f"/games/{game.pk}/{call}")
        views = play_out(game.pk, people, clock)
        run_task("games.enter_ended_games")
        call_command("audit", stdout=(audit := StringIO()))
        return views, audit.getvalue(), game.results.count() == game.players.filter(bot="").count()


@pytest.mark.parametrize(
    ("release", "name"),
    [
        *((release, name) for release in RELEASES for name in RUNNING),
        *((WITH_GROUPS, name) for name in ("planned", "set for later")),
    ],
)
def test_a_running_game_is_played_to_its_end(upgraded, release, name):
    [view], audit, everyone_has_a_result = upgraded.inside(play_on, release, name)
    assert view["status"] == "finished"
    assert "All match their snapshots" in audit
    assert everyone_has_a_result


@pytest.mark.parametrize("name", ["between two games", "a group's, between two games", "series after an annulled game"])
def test_a_series_is_played_to_its_winner(upgraded, release, name):
    views, audit, _ = upgraded.inside(play_on, release, name)
    series = views[-1]["series"]
    assert series["number"] >= 2
    assert series["scores"][series["winner"]] == series["wins"] == 2
    assert "All match their snapshots" in audit


def play_the_round(release, name):
    """Returns the group as it was, with its round played out, and three days later, and how many games that took."""
    path = f"/groups/{SITES[release]['groups'][name]}"
    with as_it_was_left(release) as (people, clock):
        member = people[{"Os Silva": "Lia", "Liga": "Nina"}[name]]
        before = member.get(path)
        running = before["running"] or [SITES[release]["games"]["a group's, between two games"]]
        played = [view for game_id in running for view in play_out(game_id, people, clock)]
        after = member.get(path)
        clock.shift(timedelta(days=3))
        run_task("games.tend_groups")
        return before, after, member.get(path), len(played)


def games_by_name(group):
    return Counter({line["name"]: line["games"] for line in group["standings"]})


def test_the_running_round_counts_in_the_running_season_and_the_one_set_for_later_is_dealt(upgraded, release):
    before, after, later, _ = upgraded.inside(play_the_round, release, "Os Silva")
    assert games_by_name(after) - games_by_name(before) == {"Lia": 1, "Rui": 1, "Téo": 1}
    assert (after["season"]["number"], after["round"], after["running"]) == (2, 4, [])
    assert (later["round"], later["round_at"], len(later["running"])) == (5, None, 1)


def test_each_game_of_a_groups_series_counts_once(upgraded, release):
    _, after, _, played = upgraded.inside(play_the_round, release, "Liga")
    assert played >= 2
    assert games_by_name(after) == {"Nina": played, "Ivo": played}


def who_comes_back(release, names):
    found = []
    with as_it_was_left(release):
        for name in names:
            (visitor := browser()).post(SITES[release]["links"][name])
            found += re.findall("Hello, (.+?)!", visitor.get("/").text)
    return found


def test_the_own_link_of_an_account_with_only_a_name_logs_in(upgraded, release):
    # A link was lent for each but the first.
    names = ["Vó Nena", "Tio Zé", "Primo Edu", "Fernando"]
    assert upgraded.inside(who_comes_back, release, names) == names


def test_a_lent_link_and_its_login_have_ended(upgraded, release):
    assert upgraded.inside(who_comes_back, release, ["lent, unused", "lent, used"]) == []
    assert "Hello," not in upgraded.inside(banners, release)["lent, used"]


def test_one_that_was_used_over_a_week_before_the_upgrade_is_its_owners_only_link(upgrade, release):
    links = [["lent, used"], ["lent, unused", "Primo Edu"]]
    found = [upgrade(release, "SQLite", days_later=8).inside(who_comes_back, release, each) for each in links]
    assert found == [["Primo Edu"], []]


def test_the_names_of_closed_accounts_are_gone(upgraded):
    assert re.findall(".{60}(?:Zuleica|Quirino|Wanda)", json.dumps(upgraded.inside(stored_rows))) == []


def banners(release):
    with as_it_was_left(release):
        pages = {name: browser(cookie).get("/", follow=True).text for name, cookie in SITES[release]["cookies"].items()}
    return {name: re.sub("<[^>]+>", "", unescape(page)) for name, page in pages.items()}


def test_the_banners_still_show(upgraded, release):
    pages = upgraded.inside(banners, release)
    for name, banner in [
        ("João", "A moderator has warned you: A sample"),
        ("Mudo", "A moderator has muted you: A sample"),
        ("Yuri", "an account with this name or email was closed while it was muted."),
        ("Palavrão", "A moderator asks you to choose a new name: A sample"),
        ("Mod", "You are now a moderator."),
        ("Olga", "A moderator has acted on your report."),
        ("Olga", "found nothing to act on."),
        ("Olga", "The account that it was about has been closed."),
        ("Olga", "You now organise Órfãos"),
        ("Paulo", "try again later: paulo@example.org"),
        ("Paulo", "A table where you sat was cancelled: #17"),
        ("Paulo", "The round set for Sozinho was not dealt"),
        ("Paulo", "A moderator renamed it Bonito: A sample"),
        ("Paulo", "A moderator closed Fechado: A sample"),
        ("Xavier", "An organiser has removed you from Os Silva."),
    ]:
        assert banner in pages[name]


def sanctioned(release):
    with as_it_was_left(release) as (people, _):
        people["Mudo"].open_table()
        return people["Mudo"].refusal("chat", text="Oi"), browser(SITES[release]["cookies"]["Banido"]).get(
            "/settings/"
        )["Location"]


def test_a_mute_and_a_ban_hold(upgraded, release):
    assert upgraded.inside(sanctioned, release) == ((403, "muted"), "/accounts/login/?next=/settings/")


def mail_sent(release):
    from django.core import mail
    from django.test.utils import setup_test_environment, teardown_test_environment

    setup_test_environment()
    try:
        with as_it_was_left(release) as (_, clock):
            clock.shift(timedelta(hours=12))  # past their quiet hours
            run_task("games.deliver", "email")
        return [(message.to[0], message.subject) for message in mail.outbox]
    finally:
        teardown_test_environment()


def test_the_notifications_that_were_waiting_are_sent(upgraded, release):
    sent = upgraded.inside(mail_sent, release)
    for expected in [
        ("lia@example.org", "[UNO] A season has ended: Os Silva"),
        ("téo@example.org", "[UNO] The time of your game has changed: Os Silva"),
    ]:
        assert expected in sent


# Last, since its server changes the site for good.
@each_release
def test_the_released_manuals_bot_plays_with_the_released_tokens(upgraded, release):
    upgraded.serve()
    players = [upgraded.player(name, SITES[release]["tokens"][name]) for name in ("Ana", "Bia", "João")]
    printed = run_bots(RELEASES[release] / "bot.py", players)
    view = players[0].view()
    assert printed == [f"{view['players'][view['winner']]['name']} wins."] * 3
