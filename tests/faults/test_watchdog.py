"""What the watchdog of a PostgreSQL that is well must leave alone."""

import pytest

from tests.support.sites import Site

pytestmark = pytest.mark.slow

LONG_QUERIES = """
import os
from concurrent.futures import ThreadPoolExecutor
import psycopg
from django.db import connection
from games.infra.celery import limit_database_waits

def name_after(cursor, seconds):
    cursor.execute("SELECT current_setting('application_name'), pg_sleep(%s)", [seconds])
    return cursor.fetchone()[0]

names = [name_after(connection.cursor(), 0)]
connection.close()
limit_database_waits()
with psycopg.connect(os.environ["DATABASE_URL"]) as own, ThreadPoolExecutor() as threads:
    direct = threads.submit(name_after, own.cursor(), 6)
    print([*names, name_after(connection.cursor(), 6), direct.result()])
"""


def test_long_queries_end_and_only_the_sites_connections_bear_its_name(tmp_path, postgres):
    with Site(tmp_path, DATABASE_URL=postgres.new_database()) as site:
        done = site.command("shell", "-c", LONG_QUERIES)
    assert done.stdout.endswith("['', 'unosite', '']\n"), done.stderr
