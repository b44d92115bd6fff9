"""`make bench`. `docs/performance.md` says what each benchmark measures."""

import argparse
import os
import platform
import re
import resource
from pathlib import Path

from tests.bench import (
    backups,
    bad_day,
    groups,
    history,
    long_game,
    pages,
    pure,
    reviews,
    sleepers,
    sockets,
    tournaments,
)
from tests.support.services import Postgres

BENCHMARKS = {
    "race": sockets.race,
    "live": sockets.live,
    "no-set-up": sockets.no_set_up,
    "sleepers": sockets.among_sleepers,
    "sweep": sleepers.sweep,
    "idle": sockets.idle,
    "soak": sockets.soak,
    "long-game": long_game.long_game,
    "pages": pages.pages,
    "history": history.pages,
    "groups": groups.group_page,
    "tournament": tournaments.tournament,
    "bad-day": bad_day.bad_day,
    "backups": backups.backups,
    "rules": pure.rules_alone,
    "bots": pure.bot_thinking,
    "chances": reviews.chances,
    "mistakes": reviews.mistakes,
}


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=...")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    parser.add_argument("--smoke", action="store_true", help="only see that they run: the figures mean nothing")
    chosen = parser.parse_args()
    if unknown := set(chosen.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {unknown.pop()!r}")
    if not Postgres.programs():
        parser.error("PostgreSQL is not installed")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    processor = re.search(r"model name\s*: (.+)|$", Path("/proc/cpuinfo").read_text())[1] or platform.machine()
    print(f"{len(os.sched_getaffinity(0))} cores of {processor}, Python {platform.python_version()}")
    for name in chosen.names or BENCHMARKS:
        with Postgres(durable=True) as postgres:
            BENCHMARKS[name](postgres, lambda full, smoke: smoke if chosen.smoke else full)


if __name__ == "__main__":
    main()
