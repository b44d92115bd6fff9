"""The pages that people open most, from a real server, in turn with those of the last release."""

import json
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import httpx

from tests.bench.report import heading, ratio, row
from tests.bench.servers import site_on

ROOT = Path(__file__).parents[2]
RELEASE = "12ec551"

# Each site is filled by its own code, with the same dice.
FILL = """
import json, random
from django.contrib.auth import get_user_model
from django.test import Client
from tests.bench import groups, history

def cookie(user):
    browser = Client()
    browser.force_login(user)
    return browser.cookies["sessionid"].value

history.timings(({games}, {games}), 1)
organiser, group, _ = groups.make_group({members}, {members} * 10, random.Random(0))
regular, other = (get_user_model().objects.get(username=name) for name in ("Regular", "Other"))
print(json.dumps({{
    "the lobby": ["/", cookie(regular)],
    "a history": ["/history/", cookie(regular)],
    "a profile": [f"/players/{{regular.pk}}/", cookie(other)],
    "a group": [group, cookie(organiser)],
}}))
"""


def filled(site, games, members):
    """By name, each page's path and its reader's cookie. The lobby has five games of each of its three kinds."""
    site.command("migrate", check=True)
    script = FILL.format(games=games, members=members)
    visits = json.loads(site.command("shell", "-c", script, check=True, timeout=600).stdout.splitlines()[-1])
    site.serve()
    names = ["Regular", "Ana", "Bia", "Caio", "Zeca"]
    regular, *others = map(site.player, names, site.command("token", "--create", *names, check=True).stdout.split())
    for _ in range(5):
        regular.open_table(*others[:3], pace="days", start_when_full=True)
        others[0].open_table(*others[1:], pace="days", start_when_full=True)
        others[0].open_table(others[1], pace="days")
    return visits


def pages(postgres, size):
    with ExitStack() as stack:
        trees = {"now": ROOT}
        release = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
        if release.returncode == 0:  # a shallow clone lacks it
            trees[RELEASE] = stack.enter_context(tempfile.TemporaryDirectory())
            subprocess.run(["tar", "x"], input=release.stdout, cwd=trees[RELEASE], check=True)
        sites = []
        for tree in trees.values():
            site = stack.enter_context(site_on(DATABASE_URL=postgres.new_database(), PYTHONPATH=str(tree)))
            sites.append((site.urls, filled(site, *size((10_000, 20), (100, 4)))))
        browser = stack.enter_context(httpx.Client(trust_env=False))

        def milliseconds(url, path, cookie):
            start = time.perf_counter()
            browser.get(url + path, headers={"Cookie": f"sessionid={cookie}"}).raise_for_status()
            return 1000 * (time.perf_counter() - start)

        heading("Pages, in ms")
        row("", *trees, *["ratio"] * (len(trees) - 1))
        for name in sites[0][1]:
            rounds = [[milliseconds(urls[0], *visits[name]) for urls, visits in sites] for _ in range(size(100, 1))]
            now, *then = zip(*rounds, strict=True)
            row(name, median(now), *map(median, then), *(ratio(now, times) for times in then))
