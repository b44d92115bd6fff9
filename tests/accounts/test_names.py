# ruff: noqa: RUF001 (look-alikes are the subject)
"""A new name cannot deceive, and a real one is welcome."""

import pytest
from django.core.management import call_command

from games.accounts.models import User
from tests.support.logins import PASSWORD, log_in, sign_up

pytestmark = pytest.mark.django_db

LOOK_ALIKES = [
    "Аna",
    "аnа",
    "ᎪNA",
    "Ánа",
    "Ρaulo",
    "PauIo",
    "Pau1o",
    "Paul0",
    "rnaria",
    "Сара",
    "Cаpivara",
    "Аnon",
    "Y0u",
    "OЛЕГ",
]
STAFF = [
    *("admin", "ADMIN", "Moderador", "moderadora2", "Admin_UNO", "UnoAdmin", "adm1n", "аdmin", "a.d.m.i.n"),
    *("ADM", "Moderação", "suporte", "Mod", "mod_1", "Sistema", "UNO", "o_moderador", "SITEADMIN"),
    *("UNO_Oficial", "Equipe_UNO", "unostaff", "ModUno", "moderacaouno"),
]
NOTHING = ["\u3164", "\u115f\u1160", "___", "...", "'", "Bia\u3164", "Bia\u034f", "Bia\ufe0f", "Bi\u200da", "\u0301Bia"]
REAL = [
    *("D'Ávila", "O’Brien", "Sant'Ana", "Anne-Marie", "ana.paula", "Nguyễn", "Иван", "Μαρία", "田中", "민준", "محمد"),
    *("अनिल", "प्रियंका", "முருகன்", "สมศักดิ์", "ကျော်", "علی\u200cرضا", "שָׂרָה"),
    *("Iara", "Ana2", "Badminton", "Ademir", "Modesto", "Bruno", "Rei_do_Uno", "Mödé", "Admilson", "007"),
    *("ジョン・スミス", "Gal·la", "രാമന്\u200d"),
]


@pytest.fixture(autouse=True)
def _others():
    for name in ("Ana", "Paulo", "Maria", "Capa", "Lara", "Олег"):
        User.objects.create_user(name)


@pytest.mark.parametrize(
    ("name", "why"),
    [
        *((name, "looks too much like") for name in LOOK_ALIKES),
        *((name, "taken for the site’s staff") for name in STAFF),
        *((name, "invisible or piled-up") for name in [*NOTHING, "Z" + "\u0351" * 9]),
        *((name, "only letters, digits") for name in ["<b>Bia", "Bia\u202e", "Bia😀"]),
    ],
    ids=ascii,
)
def test_a_name_is_refused(client, name, why):
    assert why in sign_up(client, username=name).text
    assert User.objects.count() == 6


@pytest.mark.parametrize("name", REAL, ids=ascii)
def test_a_real_name_signs_up(client, name):
    assert sign_up(client, username=name).context["user"].username == name


def test_either_apostrophe_logs_in(client):
    User.objects.create_user("D'Ávila", password=PASSWORD)
    assert log_in(client, "d’avila").context["user"].username == "D'Ávila"


def test_the_commands_still_take_any_name_and_it_logs_in(client, monkeypatch, capsys):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", username="admin", email="", interactive=False)
    assert "Hello, admin!" in log_in(client, "admin").text
    call_command("token", "moderator", "Аna", create=True)
    assert User.objects.count() == 9


def test_a_name_may_have_spaces_and_a_taken_one_gets_a_suggestion(client):
    assert "Hello, Ana Maria!" in sign_up(client, username=" Ana \u00a0Maria").text
    client.logout()
    assert "ana maria 2 is free." in sign_up(client, username="ana  maria").text
