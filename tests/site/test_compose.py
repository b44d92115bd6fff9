"""Reads `docs/deploy/compose.yaml`, since running it would take a Docker daemon."""

import re
import shlex
import subprocess
from pathlib import Path

import psycopg
import pytest
import yaml

from tests.support.services import Postgres, needs
from tests.support.sites import Site

ROOT = Path(__file__).parents[2]
COMPOSE = yaml.safe_load((ROOT / "docs/deploy/compose.yaml").read_text())
OURS = {name: service for name, service in COMPOSE["services"].items() if "build" in service}
# These follow from the file's own volumes, services and proxy.
FIXED = {"UNO_DATA_DIR", "DATABASE_URL", "REDIS_URL", "UNO_TRUST_PROXY"}


@pytest.mark.parametrize("name", OURS)
def test_every_setting_in_the_manual_reaches_the_service(name: str) -> None:
    documented = set(re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE))
    passed = {variable for variable, value in OURS[name]["environment"].items() if value.startswith(f"${{{variable}:")}
    assert passed == documented - FIXED


def test_nothing_of_the_site_starts_before_the_migration() -> None:
    migration = OURS["migrate"]
    assert (migration["command"], migration["restart"]) == ("unosite migrate", "no")
    assert migration["depends_on"]["postgres"] == {"condition": "service_healthy"}
    waits = {name: service["depends_on"].get("migrate") for name, service in OURS.items() if name != "migrate"}
    assert waits.pop("address") is None  # it has no use for the database
    assert waits == {
        name: {"condition": "service_completed_successfully"} for name in ("web1", "web2", "worker", "beat")
    }


def test_only_the_web_processes_keep_the_health_check_of_the_image() -> None:
    checked = [name for name, service in OURS.items() if service.get("healthcheck") != {"disable": True}]
    assert checked == [name for name, service in OURS.items() if "unosite serve" in service["command"]]


def test_the_image_trusts_no_proxy_unless_its_command_starts_one() -> None:
    assert "UNO_TRUST_PROXY" not in (ROOT / "docs/deploy/Dockerfile").read_text()


def test_caddy_is_the_only_way_in_and_sees_ipv6_addresses() -> None:
    assert [name for name, service in COMPOSE["services"].items() if "ports" in service] == ["caddy"]
    networks = COMPOSE["services"]["caddy"].get("networks", ["default"])
    assert all(COMPOSE["networks"][name]["enable_ipv6"] for name in networks)


def test_caddy_waits_for_its_address_on_a_volume_that_the_site_may_write() -> None:
    caddy = COMPOSE["services"]["caddy"]
    assert caddy["depends_on"] == {"address": {"condition": "service_completed_successfully"}}
    assert OURS["address"]["volumes"] == ["address:/address"]
    assert "address:/address:ro" in caddy["volumes"]
    assert "install -d -o uno /address" in (ROOT / "docs/deploy/Dockerfile").read_text()


def test_the_file_of_secrets_stays_out_of_git_and_the_image(tmp_path: Path) -> None:
    git = needs("git", "git")
    (tmp_path / ".gitignore").write_text((ROOT / ".gitignore").read_text())
    subprocess.run([git, "init", "--quiet"], cwd=tmp_path, check=True)
    assert subprocess.run([git, "check-ignore", "docs/deploy/.env"], cwd=tmp_path).returncode == 0
    assert "**/.env" in (ROOT / ".dockerignore").read_text().split()


@pytest.mark.slow
def test_the_migration_runs_with_any_password_and_the_optional_settings_empty(tmp_path: Path) -> None:
    if not Postgres.programs():
        pytest.skip("PostgreSQL is not installed")
    password = "a/b,c#d?e@f%41 g:h"
    given = {"UNO_SITE_URL": "https://uno.example.org", "POSTGRES_PASSWORD": password}
    variables = {
        variable: re.sub(r"\$\{(\w+)[^}]*\}", lambda match: given.get(match[1], ""), value)
        for variable, value in OURS["migrate"]["environment"].items()
    }
    with Postgres() as postgres:
        with psycopg.connect(postgres.new_database(), autocommit=True) as connection:
            connection.execute("CREATE DATABASE uno")
            connection.execute(f"ALTER USER uno PASSWORD '{password}'")
        postgres.crash()
        Path(postgres.folder, "data/pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        postgres.start()
        variables["DATABASE_URL"] = variables["DATABASE_URL"].replace("@postgres/", f"@127.0.0.1:{postgres.port}/")
        with Site(tmp_path, **{**variables, "REDIS_URL": ""}) as site:
            migrated = site.command(*shlex.split(OURS["migrate"]["command"])[1:])
    assert "Applying games.0001" in migrated.stdout, migrated.stderr
    assert migrated.returncode == 0, migrated.stderr
