"""Loaded before Django's settings, so that no test ever meets the developer's own site, database or Redis."""

import os
import tempfile
from contextlib import ExitStack

import pytest
from xdist.scheduler import LoadGroupScheduling

from games.infra.process import collect_less_often
from tests.support.services import Postgres, is_a_setting

POSTGRES = pytest.StashKey[Postgres | None]()


def pytest_addoption(parser):
    parser.addoption("--sqlite", action="store_true", help="use SQLite even if PostgreSQL is installed")
    parser.addoption("--fail-on-skip", action="store_true", help="fail a test that lacks a program it needs")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    collect_less_often()
    for name in list(filter(is_a_setting, os.environ)):
        del os.environ[name]
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    os.environ["UNO_DATA_DIR"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="uno-tests-"))
    postgres = None
    if "--sqlite" not in args and Postgres.programs():
        postgres = stack.enter_context(Postgres())
        os.environ["DATABASE_URL"] = postgres.new_database()
    early_config.stash[POSTGRES] = postgres


def pytest_report_header(config):
    return f"database: {'PostgreSQL' if config.stash[POSTGRES] else 'SQLite'}"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"site", "small_site"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group("site"))


class ByFileOrSite(LoadGroupScheduling):
    """A worker takes a whole file, and one worker takes every test of the running site, which is slow to start."""

    def _split_scope(self, nodeid):
        return "site" if nodeid.endswith("@site") else nodeid.partition("::")[0]


def pytest_xdist_make_scheduler(config, log):
    return ByFileOrSite(config, log) if config.getoption("dist") == "loadgroup" else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--fail-on-skip"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def postgres(pytestconfig):
    return pytestconfig.stash[POSTGRES] or pytest.skip("PostgreSQL is not installed")
