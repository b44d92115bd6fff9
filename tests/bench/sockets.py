"""Real servers under load, over real sockets."""

import re
import subprocess
from functools import partial
from pathlib import Path
from statistics import median

import psycopg

from tests.bench import sleepers
from tests.bench.report import heading, in_turn, percentile, ratio, ratio_spread, row, spread
from tests.bench.servers import NODE, boardgame, uno

FLOOR = Path(__file__).parent / "floor"
MAX_MS = 100
FIRST_TRY, STEP = 400, 100  # in tables
PEER = "boardgame.io"


def driven(server, scenario, **settings):
    with server() as running:
        return running.drive(scenario, **settings)


def contenders(postgres):
    return {
        PEER: partial(boardgame, postgres),
        "one process": partial(uno, postgres),
        "with Redis": partial(uno, postgres, redis=True),
    }


def race(postgres, size):
    settings = {"tables": size(50, 2), "warmup": size(4, 0.5), "seconds": size(10, 1)}
    runs = {name: partial(driven, server, "race", **settings) for name, server in contenders(postgres).items()}
    results = in_turn(size(5, 1), {**runs, "floor": partial(floor, postgres, size(10, 1))})
    rates = {name: [run["moves_per_s"] for run in runs] for name, runs in results.items()}
    cpu = {name: [sum(run["cpu_ms"].values()) for run in runs] for name, runs in results.items()}
    heading(f"Durable moves, flat out, at {settings['tables']} tables of 4")
    row("", *results)
    row("moves a second", *map(median, rates.values()))
    row("  least to most", *map(spread, rates.values()))
    row(f"  to {PEER}", *(ratio(values, rates[PEER]) for values in rates.values()))
    row("    least to most", *(ratio_spread(values, rates[PEER]) for values in rates.values()))
    row("CPU ms per move", *map(median, cpu.values()))
    row("  of which PostgreSQL", *(median(run["cpu_ms"]["postgres"] for run in runs) for runs in results.values()))
    row(f"  to {PEER}", *(ratio(values, cpu[PEER]) for values in cpu.values()))
    row("    least to most", *(ratio_spread(values, cpu[PEER]) for values in cpu.values()))
    row("  to the floor", *(ratio(values, cpu["floor"]) for values in cpu.values()))
    for share in ("p50", "p99"):
        row(
            f"ms to the last socket, {share}",
            *(median(run["latency"][share] for run in results[name]) for name in runs),
        )


def floor(postgres, seconds):
    """What a durable move costs PostgreSQL alone: lock a row, log the move, store the state."""
    database = postgres.new_database()
    with psycopg.connect(database) as connection:
        connection.execute((FLOOR / "schema.sql").read_text())

    def cpu_ms():
        script = f"console.log(require('./meters.js').cpuMs([{postgres.pid}]))"
        return float(subprocess.check_output(["node", "-e", script], cwd=NODE))

    command = [postgres.programs() / "pgbench", "-n", "-M", "extended", "-c", "8", "-T", str(seconds)]
    before = cpu_ms()
    printed = subprocess.check_output([*command, "-f", FLOOR / "move.sql", database], text=True)
    moves = int(re.search(r"actually processed: (\d+)", printed)[1])
    return {"moves_per_s": moves / seconds, "cpu_ms": {"postgres": (cpu_ms() - before) / moves}}


def find_the_limit(title, server, size):
    """Half as many again while it keeps up, and then halving the gap. The answer has held twice."""
    heading(f"Live tables {title}: how many keep both p99s under {MAX_MS} ms")
    row("tables", "a move's p50", "its p99", "a deadline's p50", "its p99", "cores in use", "bytes a change")

    def keeps_up(tables):
        run = driven(server, "live", tables=tables, warmup=size(5, 0), seconds=size(40, 5))
        figures = [percentile(run[kind], share) for kind in ("moves", "deadlines") for share in (0.5, 0.99)]
        row(str(tables), *figures, run["cores"], run["bytes"] / run["views"])
        return max(figures) <= MAX_MS

    if size(False, True):
        keeps_up(6)
        return
    enough, too_many, tables = 0, None, FIRST_TRY
    while too_many is None or too_many - enough > STEP:
        enough, too_many = (tables, too_many) if keeps_up(tables) else (enough, tables)
        tables = STEP * round(((enough + too_many) / 2 if too_many else enough * 1.5) / STEP)
    while enough and not keeps_up(enough):
        enough -= STEP
    row("the limit", enough)


def live(postgres, size):
    find_the_limit("on one process", partial(uno, postgres), size)
    find_the_limit("with Redis", partial(uno, postgres, redis=True), size)


def no_set_up(postgres, size):
    find_the_limit("with no set-up", uno, size)


def among_sleepers(postgres, size):
    crowd = size(100_000, 200)
    crowded = sleepers.database_with(postgres, crowd)
    servers = {
        "alone": partial(uno, postgres, redis=True),
        "among sleepers": lambda: uno(postgres, database=postgres.new_database(like=crowded), redis=True),
    }
    settings = {"tables": size(50, 6), "warmup": size(5, 0), "seconds": size(40, 5)}
    results = in_turn(
        size(3, 1), {name: partial(driven, server, "live", **settings) for name, server in servers.items()}
    )
    heading(f"{settings['tables']} live tables with Redis, alone and among {crowd:,} sleeping games")
    row("", *results, "ratio")
    for kind in ("moves", "deadlines"):
        for share in (0.5, 0.99):
            alone, among = ([percentile(run[kind], share) for run in runs] for runs in results.values())
            row(f"{kind}, p{share * 100:.0f} in ms", median(alone), median(among), ratio(among, alone))


def idle(postgres, size):
    settings = {"tables": size(1000, 3), "warmup_tables": size(10, 1), "warmup": size(3, 0), "seconds": size(5, 0)}
    runs = {name: partial(driven, server, "idle", **settings) for name, server in contenders(postgres).items()}
    sizes = {name: [run["kb_per_socket"] for run in runs] for name, runs in in_turn(size(3, 1), runs).items()}
    heading(f"Memory for {4 * settings['tables']:,} idle sockets at dealt tables")
    row("", *sizes)
    row("KB per socket", *map(median, sizes.values()))
    row("  least to most", *map(spread, sizes.values()))
    if min(sizes[PEER]) > 0:  # so few sockets may fit in what a process already has
        row(f"  to {PEER}", *(ratio(values, sizes[PEER]) for values in sizes.values()))


def soak(postgres, size):
    seconds = size(600, 2)
    run = driven(partial(uno, postgres, redis=True), "soak", tables=size(50, 2), seconds=seconds)
    heading(f"Memory through {seconds} s of games starting and ending, flat out, with Redis")
    row("games", run["games"])
    print(f"  MB of web, worker and beat after each tenth: {' '.join(f'{mb:.0f}' for mb in run['rss_mb'])}")
