import re
import shutil
import subprocess
import sys
from pathlib import Path

import polib
import pytest
from django.utils import translation

from games.engine.rules import Move, apply, see_events
from games.web.log_text import Narrator
from games.web.words import day_and_time
from tests.support.positions import lay_out

ROOT = Path(__file__).parents[2]
CATALOGS = Path("unosite/locale/pt_BR/LC_MESSAGES")
DOMAINS = pytest.mark.parametrize("domain", ["django", "djangojs"])


def translations(catalog):
    return {entry.msgid: entry.msgstr or dict(entry.msgstr_plural) for entry in catalog.translated_entries()}


@DOMAINS
def test_every_string_in_the_source_is_translated(tmp_path, domain):
    if not shutil.which("xgettext"):
        pytest.skip("GNU gettext is not installed")
    for folder in ("games", "unosite", "templates", "static"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    command = [sys.executable, "-m", "django", "makemessages", "--locale=pt_BR", f"--domain={domain}"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    fresh = polib.pofile(tmp_path / CATALOGS / f"{domain}.po")
    assert [entry.msgid for entry in fresh if not entry.translated()] == [], "run `make messages`, and translate"


@DOMAINS
def test_the_compiled_catalog_is_current_and_keeps_every_placeholder(domain):
    source = polib.pofile(ROOT / CATALOGS / f"{domain}.po")
    assert translations(polib.mofile(ROOT / CATALOGS / f"{domain}.mo")) == translations(source)
    for entry in source:
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert set(re.findall(r"%\(\w+\)s", text)) == set(re.findall(r"%\(\w+\)s", entry.msgid))


def test_no_template_has_words_outside_a_translation():
    markup = (
        r"{% block width.*?endblock %}|{% blocktranslate.*?endblocktranslate %}|{%.*?%}|{{.*?}}|{#.*?#}|<kbd>.*?</kbd>"
    )
    bare = set()
    for template in set((ROOT / "templates").rglob("*.html")) - {ROOT / "templates/django/forms/widgets/attrs.html"}:
        html = re.sub(markup, "", template.read_text(), flags=re.DOTALL)
        labels = re.findall(r'(?:aria-label|alt|title|placeholder)="([^"]*)"', html)
        bare |= set(re.findall(r"[^\W\d]{2,}", " ".join([re.sub(r"<[^>]*>", " ", html), *labels])))
    assert bare == {"UNO", "API", "English", "Português", "Telegram", "Discord", "WhatsApp"}


@pytest.mark.django_db
@pytest.mark.parametrize("header", ["pt-BR,pt;q=0.9", "pt-PT", "pt"])
def test_pages_and_refusals_follow_the_browser(table, bia, header):
    table("red-1 red-2", "red-3 red-4")
    assert "Jogar contra robôs" in bia.browser.get("/", headers={"Accept-Language": header}).text
    refusal = bia.request("POST", "moves", {"do": "draw"}, **{"Accept-Language": header}).json()
    assert refusal["message"] == "Não é a sua vez."


@pytest.mark.parametrize(
    ("language", "told"),
    [
        (
            "en",
            "You played a pair of red 9s. Slap the pile! "
            "Bia lost the slap (you 0.250 s, Bia 1.204 s). Bia drew 1 card.",
        ),
        (
            "pt-br",
            "Você jogou um par de 9 vermelho. Bata no Monte! "
            "Bia perdeu o Monte (você 0,250 s, Bia 1,204 s). Bia comprou 1 carta.",
        ),
    ],
)
def test_moves_in_words(language, told):
    position, events = lay_out("red-9 red-9 red-1 red-2", "green-1 green-2"), []
    for move in (Move("play", 0, "red-9", 2), Move("slap", 1, ms=1204), Move("slap", 0, ms=250)):
        position, news = apply(position, move)
        events += see_events(news, 0)
    with translation.override(language):
        assert " ".join(Narrator(["Ana", "Bia"], 0).tell(events)) == told


def test_a_month_has_no_capital_in_portuguese(clock):
    with translation.override("pt-br"):
        assert day_and_time(clock.now()) == "segunda-feira, 4 de março, 12:00 (UTC)"
