"""What `docs/deploying.md` tells a stranger to do."""

import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
import yaml
from websockets.sync.client import connect

from tests.support.services import LOCAL_ONLY, free_port, needs, wait_for
from tests.support.sites import BIN, Site

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def local_caddyfile(folder):
    needs("caddy", "Caddy")
    (file := folder / "Caddyfile").write_text(LOCAL_ONLY + (ROOT / "docs/deploy/Caddyfile").read_text())
    return file


def by_make(site):
    site.start(
        needs("make", "make"), "-C", ROOT, "proxy", f"BIN={BIN}", f"ARGS=--config {local_caddyfile(site.folder)}"
    )


def by_compose(site):
    """The commands of its two services, with this test's paths."""
    services = yaml.safe_load((ROOT / "docs/deploy/compose.yaml").read_text())["services"]
    site.environment["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"

    def start(service):
        shell, flag, script = services[service]["command"]
        script = script.replace("/address/", "./").replace("/etc/caddy/Caddyfile", str(local_caddyfile(site.folder)))
        return site.start(shutil.which(shell), flag, script.replace("$$", "$"))

    assert start("address").wait() == 0
    start("caddy")


# Only names for which Caddy asks no public authority for a certificate.
@pytest.mark.parametrize("start_caddy", [by_make, by_compose])
@pytest.mark.parametrize(
    ("written", "scheme", "host"),
    [
        ("https://localhost:{}/", "https", "localhost"),
        (' "HTTPS://UNO.localhost.:{}//#" ', "https", "uno.localhost"),
        ("família.localhost:{}/", "https", "xn--famlia-5va.localhost"),
        ("uno.lan:{}", "http", "uno.lan"),
    ],
)
def test_caddy_serves_every_page_however_the_address_is_spelled(
    tmp_path, small_site, start_caddy, written, scheme, host
):
    port = free_port()
    variables = {"UNO_SITE_URL": written.format(port), "UNO_SERVERS": small_site.url.removeprefix("http://")}

    def icon():
        with suppress(httpx.TransportError), httpx.Client(verify=False, trust_env=False) as browser:
            address, named = f"{scheme}://127.0.0.1:{port}/static/icon.svg", {"Host": f"{host}:{port}"}
            return browser.get(address, headers=named, extensions={"sni_hostname": host})

    with Site(tmp_path, XDG_DATA_HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path), **variables) as proxy:
        start_caddy(proxy)
        assert wait_for(icon).content == (ROOT / "static/icon.svg").read_bytes()


def test_caddy_by_itself_refuses_a_last_slash(tmp_path):
    command = ["caddy", "adapt", "--config", local_caddyfile(tmp_path)]
    done = subprocess.run(command, env={**os.environ, "UNO_SITE_URL": "https://localhost/"}, capture_output=True)
    assert done.returncode == 1
    assert b"only support scheme, host, and port" in done.stderr


def test_the_smallest_real_site_behind_caddy(tmp_path):
    port, address = free_port(), f"https://localhost:{free_port()}"
    variables = {"UNO_SITE_URL": f"{address}/", "UNO_TRUST_PROXY": "on", "UNO_SERVERS": f"127.0.0.1:{port}"}
    with Site(tmp_path, XDG_DATA_HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path), **variables) as site:
        site.serve(port=port)
        by_make(site)
        assert site.command("check", "--deploy", "--fail-level", "WARNING").returncode == 0
        assert httpx.get(site.url, trust_env=False).status_code == 301
        authority = tmp_path / "caddy/pki/authorities/local/root.crt"
        wait_for(lambda: list(tmp_path.glob("caddy/certificates/local/*/*.crt")))
        tls = ssl.create_default_context(cafile=authority)

        with httpx.Client(base_url=address, verify=tls, trust_env=False, headers={"Origin": address}) as browser:

            def signup_page():
                with suppress(httpx.TransportError):
                    return browser.get("/accounts/signup/")

            def submit(path, **fields):
                fields["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
                return browser.post(path, data=fields, follow_redirects=True, timeout=30).raise_for_status()

            assert "max-age" in wait_for(signup_page).headers["Strict-Transport-Security"]
            submit("/accounts/signup/", username="Ana", password1="tapa no monte")
            table = submit("/games/against-bots/")
            assert f"{address}/join/" in table.text
            assert [cookie.secure for cookie in browser.cookies.jar if cookie.name == "sessionid"] == [True]
            cookie = {"Cookie": f"sessionid={browser.cookies['sessionid']}"}
        socket_address = f"{address.replace('https', 'wss')}/ws{table.url.path}"
        with connect(socket_address, ssl=tls, origin=address, additional_headers=cookie, proxy=None) as socket:
            assert json.loads(socket.recv(20))["view"]["status"] == "playing"


def test_a_wheel_serves_a_game_from_an_empty_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed := tmp_path / "installed")
    (empty := tmp_path / "empty").mkdir()
    with Site(empty, PYTHONPATH=str(installed)) as site:
        assert f"ASSETS_DIR = PosixPath('{installed}/unosite')" in site.command("diffsettings").stdout
        site.serve()
        [token] = site.command("token", "--create", "Ana").stdout.split()
        headers = {"Accept-Language": "pt-BR", "Authorization": f"Bearer {token}"}
        with httpx.Client(base_url=site.url, headers=headers, trust_env=False) as client:
            home = client.get("/").text
            assert "Jogar contra robôs" in home
            [script] = re.findall(r"/static/\w+/web/forms.js", home)
            assert "immutable" in client.get(script).headers["Cache-Control"]
            assert "Sua vez" in client.get("/catalog.js").text
            assert {client.get(path).status_code for path in ("/static/tables/page/main.js", "/service-worker.js")} == {
                200
            }
            client.post("/api/v1/games", json={"seats": 2, "start_when_full": True})
            assert len(client.post("/api/v1/games/1/bots").json()["hand"]) == 7
