import gzip
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.templatetags.static import static
from django.test import Client
from django.utils import translation

from games.web import static_files

pytestmark = pytest.mark.slow

FOR_GOOD = "max-age=31536000, public, immutable"


def body(response):
    return b"".join(response)


@pytest.fixture(autouse=True)
def _as_on_a_real_site(settings):
    settings.SERVESTATIC_USE_FINDERS = True


@pytest.fixture
def start(settings, tmp_path):
    """Gives a client of a process that has just started, with this text in a static file of its own."""
    (source := tmp_path / "source").mkdir()
    settings.STATICFILES_DIRS = [*settings.STATICFILES_DIRS, source]
    settings.STATIC_CACHE_DIR = tmp_path / "cache"
    settings.SERVESTATIC_AUTOREFRESH = False

    def restart(text="one"):
        (source / "mine.js").write_text(text)
        settings.STORAGES = {**settings.STORAGES}  # Django then makes its storage anew
        client = Client()
        client.get("/static/mine.js")
        return client

    restart.file = source / "mine.js"
    return restart


@pytest.mark.parametrize(
    "name", ["tables/page/main.js", "admin/css/base.css", "ninja/swagger-ui-bundle.js", "cards.svg", "catalog.js"]
)
def test_a_file_is_compressed_and_cached_for_good(client, name):
    plain, zipped = (client.get(static(name), headers={"Accept-Encoding": coding}) for coding in ("identity", "gzip"))
    assert gzip.decompress(body(zipped)) == body(plain)
    assert (zipped["Cache-Control"], zipped["Vary"]) == (FOR_GOOD, "Accept-Encoding")
    assert zipped["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("page", ["/rules/", "/accounts/login/", "/api/v1/docs", "/admin/"])
def test_a_page_names_only_files_that_are_cached_for_good(mod, page):
    addresses = set(
        re.findall(r'(?:src|href)="([^"#]+\.(?:js|css|svg|png))["#]', mod.browser.get(page, follow=True).text)
    )
    assert {mod.browser.head(address)["Cache-Control"] for address in addresses} == {FOR_GOOD}


def test_each_language_has_a_catalog_at_its_own_address(client):
    with translation.override("pt-br"):
        portuguese = static("catalog.js")
    with translation.override("en"):
        english = static("catalog.js")
    assert b"Sua vez" in body(client.get(portuguese, headers={"Accept-Language": "en"}))
    assert b"Sua vez" not in body(client.get(english, headers={"Accept-Language": "pt-BR"}))


@pytest.mark.parametrize("address", ["/static/tables/page/main.js", "/static/ninja/redoc.standalone.js"])
def test_an_address_without_a_hash_is_revalidated(start, address):
    client = start()
    first = client.head(address)
    assert (first.status_code, first["Cache-Control"]) == (200, "max-age=0, public")
    assert client.get(address, headers={"If-None-Match": first["ETag"]}).status_code == 304


def test_an_upgrade_changes_every_address_and_refuses_the_old_ones(db, start):
    start("one")
    old = static("web/dom.js")
    client = start("two")
    assert static("web/dom.js") != old
    assert body(client.get(static("mine.js"))) == b"two"
    refused = client.get(old)
    assert refused.status_code == 404
    assert "max-age" not in refused.get("Cache-Control", "")


def test_a_change_to_a_generated_file_changes_the_hash(start, monkeypatch):
    start()
    old = static("cards.svg")
    monkeypatch.setattr("games.tables.views.PAINTS", [])
    start()
    assert static("cards.svg") != old


def test_a_file_that_changes_under_a_running_process_keeps_its_old_content(start):
    client = start("one")
    start.file.write_text("two")
    assert body(client.get(static("mine.js"))) == b"one"


def test_only_the_copies_that_were_last_started_are_kept(start, settings):
    versions = {}
    for text in ("one", "two", "three", "one", "four"):
        start(text)
        versions[text] = static("mine.js").split("/")[2]
    kept = {copy.name for copy in settings.STATIC_CACHE_DIR.iterdir()}
    assert kept == {versions[text] for text in ("three", "one", "four")}


def test_a_later_start_writes_only_what_is_damaged(start, settings):
    start()
    [folder] = settings.STATIC_CACHE_DIR.glob("*/files/web")
    whole = {path: path.read_bytes() for path in (folder / "dom.js", folder / "forms.js.gz", folder / "share.js")}
    for path, content in whole.items():
        path.write_bytes(content[:100])
    (folder / "share.js").unlink()
    os.utime(folder / "site.js.gz", (1, 1))
    start()
    assert {path: path.read_bytes() for path in whole} == whole
    assert (folder / "site.js.gz").stat().st_mtime == 1


def test_collecting_at_the_same_time_gives_one_whole_copy(settings, tmp_path):
    settings.STATIC_CACHE_DIR = tmp_path
    with ThreadPoolExecutor(4) as pool:
        [version] = {future.result() for future in [pool.submit(static_files.collect) for _ in range(4)]}
    assert [path.relative_to(tmp_path).parts for path in tmp_path.glob("*/*")] == [(version, "files")]


def test_a_data_folder_that_cannot_be_written_only_costs_the_caching(start, settings, caplog):
    settings.STATIC_CACHE_DIR.write_text("in the way")
    client = start("one")
    assert static("mine.js") == "/static/mine.js"
    assert static("cards.svg") == "/cards.svg"
    assert body(client.get("/static/mine.js")) == b"one"
    assert "neither compressed nor cached" in caplog.text


@pytest.mark.filterwarnings("ignore:Django checks for ServeStatic")
def test_debugging_picks_up_an_edited_file(start, settings):
    settings.DEBUG = True
    del settings.SERVESTATIC_AUTOREFRESH
    client = start("one")
    start.file.write_text("edited")
    answer = client.get(static("mine.js"))
    assert body(answer) == b"edited"
    assert answer["Cache-Control"] == "max-age=0, public"
    assert static("catalog.js") == "/catalog.js"
