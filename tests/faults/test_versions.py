"""The site works at both ends of the versions that `pyproject.toml` allows, which the lock file never visits."""

import os
import re
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement

from tests.support.players import run_bots
from tests.support.services import Postgres, Redis, needs, wait_for
from tests.support.sites import BIN, Site

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PYTHON_VERSION = "import sys; print(*sys.version_info[:3])"
PLATFORMS = {
    "Linux x86-64": "x86_64-manylinux_2_28",
    "Linux arm64": "aarch64-manylinux_2_28",
    "macOS Intel": "x86_64-apple-darwin",
    "macOS Apple silicon": "aarch64-apple-darwin",
    "Windows": "x86_64-pc-windows-msvc",
}
PURE_PYTHON_WITH_NO_WHEEL = "http-ece"


class InstalledSite(Site):
    """Runs the programs of another virtual environment."""

    migrates_itself = True

    def __init__(self, folder: Path, venv: Path, **variables: str) -> None:
        super().__init__(folder, PYTHONPATH="", **variables)
        self.programs = venv / "bin"

    def start(self, program: str, *arguments: str) -> subprocess.Popen[bytes]:
        return super().start(self.programs / program, *arguments)


def pythons() -> Iterator[tuple[list[int], str]]:
    # pyenv's shims refuse to run a version that is not selected, so look behind them.
    pyenv = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
    on_path = (path for folder in os.get_exec_path() for path in Path(folder).glob("python3.[0-9][0-9]"))
    for path in [Path(sys.executable), *pyenv.glob("versions/3.[0-9][0-9].*[0-9]/bin/python"), *on_path]:
        if path.is_relative_to(pyenv / "shims"):
            continue
        asked = subprocess.run([path, "-c", PYTHON_VERSION], capture_output=True, text=True)
        if asked.returncode == 0:
            yield [int(part) for part in asked.stdout.split()], str(path)


def index_of_pip() -> dict[str, str]:
    """uv reads none of pip's settings."""
    listed = subprocess.run([sys.executable, "-m", "pip", "config", "list"], capture_output=True, text=True, check=True)
    settings = dict(re.findall(r"^(\S+)='(.*)'$", listed.stdout, re.MULTILINE))
    return {
        variable: settings[key]
        for option, variable in [("index-url", "UV_DEFAULT_INDEX"), ("cert", "SSL_CERT_FILE")]
        for section in ("global", "install", ":env:")
        if (key := f"{section}.{option}") in settings
    }


def uv(*arguments: str | Path) -> None:
    environment = {**index_of_pip(), **os.environ, "UV_PYTHON_DOWNLOADS": "never"}
    done = subprocess.run([BIN / "uv", *arguments], env=environment, cwd=ROOT, capture_output=True, text=True)
    print(done.stderr)  # so that a failed test shows the versions that it ran on
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module", params=["lowest", "newest"])
def venv(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "lowest":
        python, resolution = sys.executable, "lowest-direct"
    else:
        python, resolution = os.environ.get("NEWEST_PYTHON") or max(pythons())[1], "highest"
    uv("venv", "--python", python, folder)
    # Only what the file names counts as direct, so it is passed as well as the project.
    uv("pip", "install", "--python", folder, "--resolution", resolution, "-r", "pyproject.toml", ".")
    return folder


def play_a_game(site: InstalledSite) -> None:
    [bot] = re.findall(r"```python\n(.+?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    (site.folder / "bot.py").write_text(bot)
    site.serve()
    ana, _ = players = site.players("Ana", "Bia")
    wait_for(lambda: "Traceback" in site.log or site.is_ready)
    assert "Traceback" not in site.log, site.log
    printed = run_bots(site.folder / "bot.py", players)
    view = ana.view()
    assert printed == [f"{view['players'][view['winner']]['name']} wins."] * 2
    assert "Traceback" not in site.log, site.log


def logins_page(forwarded_for: str, site: InstalledSite) -> str:
    headers = {"X-Forwarded-For": forwarded_for}
    with httpx.Client(base_url=site.url, headers=headers, trust_env=False, timeout=30) as browser:
        browser.get("/accounts/signup/").raise_for_status()
        form = {"username": "Caio", "password1": "tapa no monte", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        browser.post("/accounts/signup/", data=form, follow_redirects=True).raise_for_status()
        return browser.get("/accounts/sessions/").raise_for_status().text


def test_a_game_with_no_set_up_and_no_deprecated_mail_setting(venv: Path, tmp_path: Path) -> None:
    with InstalledSite(tmp_path, venv, PYTHONWARNINGS="default") as site:
        play_a_game(site)
    assert re.findall(r"RemovedIn\w+Warning: .*(?:EMAIL_|MAILERS).*", site.log) == []


def test_a_game_on_postgresql_and_redis_behind_a_proxy(venv: Path, tmp_path: Path, postgres: Postgres) -> None:
    needs("redis-server", "Redis")
    with Redis() as redis:
        variables = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        with InstalledSite(tmp_path, venv, UNO_TRUST_PROXY="on", UNO_RATE_LIMITS="on", **variables) as site:
            play_a_game(site)
            # Only the last address is the proxy's word.
            assert re.findall(r"192\.0\.2\.\d", logins_page("192.0.2.1, 192.0.2.2", site)) == ["192.0.2.2"]


def test_a_tie_is_rated_by_fixed_figures(venv: Path, tmp_path: Path) -> None:
    with InstalledSite(tmp_path, venv) as site:
        site.serve()
        players = site.players("Ana", "Bia", "Caio")
        site.table(players, "red-1", "red-2 red-3", "red-6 red-8")
        players[0].play("red-1")
        wait_for(lambda: players[0].get("/history")["items"])
        assert [player.get("/history")["items"][0]["rating"] for player in players] == [1615, 1443, 1443]


def test_no_openskill_that_rewards_losers_for_a_tie_is_allowed() -> None:
    required = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    [allowed] = (each.specifier for each in required if each.name == "openskill")
    assert list(allowed.filter(["6.1.0", "6.1.1", "6.1.2", "6.1.3", "6.2.0"])) == ["6.2.0"]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_lock_installs_with_no_compiler(platform: str, python: str, tmp_path: Path) -> None:
    uv(
        *("pip", "compile", "pyproject.toml", "--constraint", "requirements.lock", "--output-file", tmp_path / "pins"),
        *("--python-platform", PLATFORMS[platform], "--python-version", python),
        *("--only-binary", ":all:", "--no-binary", PURE_PYTHON_WITH_NO_WHEEL),
    )
    assert "\ncryptography==" in (tmp_path / "pins").read_text()
