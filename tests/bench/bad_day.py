"""What one slow game, person or job costs the other tables. `BAD_DAY=backlog,frozen` runs only those cases."""

import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from copy import copy
from datetime import UTC, datetime
from pathlib import Path

import httpx
import psycopg

from tests.bench import crowds
from tests.bench.bystanders import PATIENCE, Dawdlers, SocketTable, Table, client, playing
from tests.bench.report import heading, row
from tests.bench.servers import uno
from tests.support import rigging
from tests.support.forms import form_on
from tests.support.services import wait_for

PASSWORD = "tapa no monte"
MOVES_IN_A_RATED_GAME = 10  # whole logs would take minutes to copy
RESENDING_SOCKETS = 16
WAITING_FOR_A_ROW = "SELECT 1 FROM pg_locks WHERE NOT granted"


class Sites:
    """A fresh site for each case. Starting one is most of a smoke run, so that keeps them on a stack for the next."""

    def __init__(self, postgres, stack):
        self.postgres, self.stack, self.kept = postgres, stack, {}

    @contextmanager
    def on(self, database):
        fresh = uno(self.postgres, redis=True) if database == "PostgreSQL" else uno()
        if self.stack is None:
            with fresh as server:
                yield server.site
            return
        if database not in self.kept:
            self.kept[database] = self.stack.enter_context(fresh).site
        yield self.kept[database]


@contextmanager
def beside_bystanders(site, name):
    """Prints the slowest move over HTTP and over a socket during the block, and the figures that it notes."""
    tables, figures = (Table(site), SocketTable(site)), []
    with playing(*tables):
        start = time.monotonic()
        yield figures
        end = time.monotonic()
        for table in tables:
            table.first_move_after(end)
    row(name, *(table.slowest_ms(start) for table in tables), "   " + "; ".join(figures))


@contextmanager
def timed(figures, words):
    start = time.monotonic()
    yield
    figures.append(f"{words} {time.monotonic() - start:.1f} s")


def until_none(site, model, **where):
    """It looks seldom, since looking takes the site's processor too."""
    wait_for(lambda: not site.inside(crowds.count_of, model, **where) or time.sleep(0.2), 2 * PATIENCE)


def browser_of(site, cookie):
    browser = client(site.url)
    browser.cookies["sessionid"] = cookie
    return browser


def moderators_browser(site):
    (moderator,) = site.players("Moderator")
    site.inside(rigging.make_moderator, moderator.name)
    return browser_of(site, moderator.cookie)


def submit(browser, page, target, **fields):
    answer = browser.post(target, data=form_on(browser, page, **fields))
    assert answer.status_code == 302, answer.text


def ratings(sites, size):
    count = size(30_000, 20)
    with sites.on("SQLite") as site, moderators_browser(site) as browser:
        game_id = site.inside(crowds.add_rated, count, MOVES_IN_A_RATED_GAME)
        page = f"/admin/games/game/{game_id}"
        with beside_bystanders(site, f"annul one of {count:,} games") as figures, timed(figures, "counted again in"):
            submit(browser, f"{page}/change/", f"{page}/moderate/", action="annul", reason="Collusion")
            until_none(site, "games.Game", to_enter=True)
        assert site.inside(crowds.count_of, "games.Result", game=game_id, rated=False) == 2
        with beside_bystanders(site, "rebuild_ratings") as figures, timed(figures, "done in"):
            assert site.start("unosite", "rebuild_ratings").wait(2 * PATIENCE) == 0, site.log


def leaving(sites, size):
    count = size(300, 3)
    with sites.on("SQLite") as site:
        name, *_ = site.inside(rigging.new_account, "Busy")
        site.inside(crowds.add_running, count, name)
        with browser_of(site, site.inside(rigging.give_password, name, PASSWORD)) as browser:
            with beside_bystanders(site, f"a vacation from {count} games") as figures, timed(figures, "answered in"):
                submit(browser, "/settings/", "/settings/vacation/", days=3)
            assert site.inside(crowds.count_of, "accounts.User", vacation_until__isnull=False)
            with beside_bystanders(site, "closing that account") as figures, timed(figures, "answered in"):
                submit(browser, "/settings/close/", "/settings/close/", password=PASSWORD)
            assert not site.inside(crowds.count_of, "accounts.User", username=name)


def sign_ups(sites, size):
    count, seconds = size((200, 60), (2, 0.2))

    def sign_up(number):
        time.sleep(seconds * number / count)
        with client(site.url) as browser:
            start, page = time.monotonic(), "/accounts/signup/"
            try:
                form = form_on(browser, page, username=f"pupil{number}", password1=PASSWORD)
                status = browser.post(page, data=form).status_code
            except httpx.TransportError:
                status = None
            return status, time.monotonic() - start

    with sites.on("SQLite") as site, beside_bystanders(site, f"{count} sign-ups in {seconds} s") as figures:
        with ThreadPoolExecutor(count) as threads:
            statuses, waits = zip(*threads.map(sign_up, range(count)), strict=True)
        figures += [f"{statuses.count(302)} got in", f"{statuses.count(500)} were 500s"]
        figures.append(f"the slowest took {max(waits):.1f} s")


@contextmanager
def frozen_with_the_row(site, process, player):
    """The process is made to wait for the game's row and is stopped, so PostgreSQL hands it the row as it sleeps."""
    take = f"SELECT 1 FROM games_game WHERE id = {player.game_id} FOR UPDATE"
    with psycopg.connect(site.environment["DATABASE_URL"]) as database, player.socket() as socket:
        socket.view()
        try:
            while True:
                database.execute(take)
                socket.send(type="move", move={"do": "draw", "id": "frozen"})
                wait_for(lambda: database.execute(WAITING_FOR_A_ROW).fetchone())
                process.send_signal(signal.SIGSTOP)
                database.rollback()
                time.sleep(0.1)
                if not database.execute(f"{take} SKIP LOCKED").fetchone():
                    break
                process.send_signal(signal.SIGCONT)  # it had just given up waiting
            database.rollback()
            yield
        finally:
            process.send_signal(signal.SIGCONT)


def frozen(sites, size):
    seconds = size(20, 0.5)
    with sites.on("PostgreSQL") as site:
        process, stuck = site.serve("--no-worker"), SocketTable(site)
        elsewhere = copy(stuck.players[0])
        elsewhere.url = site.urls[1]
        tabs = [stuck.in_another_tab() for _ in range(RESENDING_SOCKETS)]

        def resend(tab):
            with tab.open:
                assert "error" not in tab.move("frozen")
            return time.monotonic()

        with beside_bystanders(site, f"a process is frozen for {seconds} s") as figures:
            with ThreadPoolExecutor(len(tabs)) as threads, frozen_with_the_row(site, process, elsewhere):
                start, answered = time.monotonic(), threads.map(resend, tabs)
                time.sleep(seconds)
            figures.append(f"its own table waited {min(answered) - start:.1f} s")


def outage(sites, size):
    with sites.on("PostgreSQL") as site:
        for seconds in (size(70, 1), 0):
            # Enough of them to fill the pool with connections that will be dead.
            tables = [kind(site, turn_seconds=10, rest=0.5) for kind in (Table, SocketTable) * size(5, 1)]
            name = f"PostgreSQL stops for {seconds} s" if seconds else "PostgreSQL restarts"
            with playing(*tables), beside_bystanders(site, name) as figures:
                start, began_at = time.monotonic(), datetime.now(UTC)
                sites.postgres.crash()
                time.sleep(seconds)
                sites.postgres.start()
                back = time.monotonic()
                waits = [table.first_move_after(back) - back for table in tables]
                time.sleep(size(5, 0))  # for a time-out that was only put off
                games = [table.game_id for table in tables]
                timeouts = site.inside(crowds.timed_out, games, began_at)
                answers = [end - asked for table in tables for asked, end in table.unavailable]
                figures += [
                    f"down for {back - start:.1f} s",
                    f"first move {min(waits):.1f} s later, and at all {len(tables)} tables by {max(waits):.1f} s",
                    f"slowest 503 {max(answers):.1f} s" if answers else "no 503",
                    f"{timeouts} timed out",
                ]


def backlog(sites, size):
    count = size(2000, 5)
    for name in ("SQLite", "PostgreSQL"):
        with sites.on(name) as site:
            model_id, clocks = site.inside(crowds.add_running, count), [Dawdlers(site) for _ in range(size(4, 1))]
            with beside_bystanders(site, f"{count:,} fall due, on {name}") as figures:
                with playing(*clocks):
                    due = site.inside(crowds.fall_due, model_id, size(3, 0.5))
                    until_none(site, "games.Game", pace="days", deadline__lte=due)
                    figures.append(f"cleared in {time.time() - due.timestamp():.1f} s")
                lateness = [late for table in clocks for late in table.lateness]
                figures.append(f"the latest of {len(lateness)} live deadlines was {max(lateness):.2f} s late")
            copies = {"game__invite__startswith": f"copy{model_id}-"}
            assert site.inside(crowds.count_of, "games.LoggedMove", body__do="timeout", **copies) == count


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def big_pages(sites, size):
    games, messages = size((3000, 5000), (3, 5))
    with sites.on("SQLite") as site:
        pid = site.processes[0].pid
        name, _, cookie = site.inside(rigging.new_account, "Veteran")
        moves = site.inside(crowds.add_ended, name, games)
        with browser_of(site, cookie) as browser, beside_bystanders(site, f"download {games:,} games") as figures:
            before = peak_mb(pid)
            with timed(figures, f"{moves} moves each, in"):
                data = browser.get("/settings/data.json").raise_for_status()
            figures += [f"{len(data.content) / 2**20:.1f} MB", f"peak memory grew by {peak_mb(pid) - before:.1f} MB"]
        assert len(data.json()["games"]) == games
        game_id = Table(site).game_id
        site.inside(crowds.add_chat, game_id, messages)
        with moderators_browser(site) as browser, beside_bystanders(site, f"admin: {messages:,} messages") as figures:
            page = browser.get(f"/admin/games/game/{game_id}/change/").raise_for_status()
            figures.append(f"{len(page.content) / 1024:,.0f} kB of page")


CASES = {
    "ratings": ratings,
    "leaving": leaving,
    "sign-ups": sign_ups,
    "frozen": frozen,
    "outage": outage,
    "backlog": backlog,
    "big-pages": big_pages,
}


def bad_day(postgres, size):
    names = os.environ["BAD_DAY"].split(",") if os.environ.get("BAD_DAY") else CASES
    if unknown := set(names) - set(CASES):
        raise SystemExit(f"BAD_DAY: {unknown.pop()!r} is none of {', '.join(CASES)}")
    heading("A bad day: the slowest move at another table, in ms")
    row("", "over HTTP", "over a socket")
    with ExitStack() as stack:
        sites = Sites(postgres, size(None, stack))
        for name in names:
            CASES[name](sites, size)
