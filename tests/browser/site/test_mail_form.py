import re

import pytest
from playwright.sync_api import expect

from tests.support.axe import check
from tests.support.mail import MailServer
from tests.support.rigging import set_user
from tests.support.sites import Site

pytestmark = pytest.mark.slow

NAME, PASSWORD = "ines@example.org", "uma senha de app"


@pytest.fixture
def mail_server(tmp_path):
    server = MailServer()
    server.start_secure(NAME, PASSWORD, starttls=True).cert_pem.write_to_path(tmp_path / "authority.pem")
    yield server
    server.stop()


@pytest.fixture
def small_site(tmp_path, mail_server):
    with Site(tmp_path, SSL_CERT_FILE=str(tmp_path / "authority.pem")) as site:
        site.serve()
        yield site
    assert "Traceback" not in site.log, site.log
    assert PASSWORD not in site.log


def test_a_host_sets_up_mail_on_a_phone_with_no_script(small_site, mail_server, visit):
    [ines] = small_site.players("Ines")
    small_site.inside(set_user, ines.name, is_staff=True, is_superuser=True, language="pt-br")
    page = visit("/admin/site/thissite/", ines, locale="pt-BR", java_script_enabled=False)
    page.get_by_text("Configurar o e-mail").click()
    page.get_by_label("Gmail").check()
    expect(page.get_by_text("crie uma senha de app em")).to_be_visible()
    expect(page.get_by_text("chave SMTP")).to_be_hidden()
    expect(page.get_by_label("Porta")).to_be_hidden()

    page.get_by_label("Outro servidor").check()
    page.get_by_label("Servidor", exact=True).fill(f" smtp://127.0.0.1:{mail_server.port} ")
    page.get_by_label("Login", exact=True).fill(NAME)
    page.get_by_label("Endereço do remetente").fill(NAME)
    for password, told in [("coração", "letras sem acento"), ("errada", "Confira o login"), (PASSWORD, "Salvo. Um")]:
        page.get_by_label("Senha ou chave").fill(password)
        page.get_by_role("button", name="Salvar e testar").click()
        expect(page.get_by_text(told)).to_be_visible()
    assert small_site.command("sendtestemail", "ana@example.org").returncode == 0  # in another process
    assert [message["To"] for message in mail_server.messages] == [NAME, "ana@example.org"]

    page = visit("/admin/site/thissite/", ines, locale="pt-BR")  # axe is a script
    page.get_by_text("Configurações de e-mail").click()
    check(page, preload=False)  # or it copies the admin's imported styles inline
    page.get_by_label("Porta").fill("x")
    page.get_by_role("button", name="Salvar e testar").click()
    expect(page.get_by_role("alert")).to_have_text(re.compile("Nada foi salvo"))
    check(page, preload=False)
    page.get_by_role("button", name="Remover o servidor salvo").click()
    expect(page.get_by_text("Configurar o e-mail")).to_be_visible()
