"""Addresses as people write them."""

import subprocess
from urllib.parse import unquote, urlsplit

import environ
import httpx
import pytest
import trustme
from django.core.exceptions import ImproperlyConfigured

from tests.support.services import free_port, is_listening, needs, wait_for
from tests.support.sites import Site
from unosite import environment

PASSWORDS = ["a/b", "a,b", "a#b", "a?b", "a@b", "12/34", "a+b=", "50%", "a:b", "a;b", "[a]", "sênha"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *(
            (written, "https://uno.example.org")
            for written in (
                *("uno.example.org", "HTTPS://UNO.Example.org/", "https://uno.example.org:443", " uno.example.org// "),
                *('"https://uno.example.org"', "https://uno.example.org.", "https://uno.example.org/#"),
            )
        ),
        ("http://uno.example.org:80", "http://uno.example.org"),
        ("https://uno.example.org:8443/", "https://uno.example.org:8443"),
        ("https://família.example", "https://xn--famlia-5va.example"),
        ("192.168.0.5:8000", "http://192.168.0.5:8000"),
        ("uno.lan:8000", "http://uno.lan:8000"),
        ("example.org:80", "http://example.org"),
        ("192.168.0.5:443", "https://192.168.0.5"),
        ("localhost:8000", "http://localhost:8000"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
    ],
)
def test_the_sites_address_is_spelled_as_a_browser_spells_it(monkeypatch, written, meant):
    monkeypatch.setenv("UNO_SITE_URL", written)
    assert environment.site_url() == meant


@pytest.mark.parametrize("written", ["https://", "example.org/uno", "https://a b.org", "https://a..b", "ftp://a.org"])
def test_what_is_no_sites_address_is_named(monkeypatch, written):
    monkeypatch.setenv("UNO_SITE_URL", written)
    with pytest.raises(ImproperlyConfigured, match="UNO_SITE_URL must"):
        environment.site_url()


@pytest.mark.parametrize(("written", "meant"), [*zip(PASSWORDS, PASSWORDS, strict=True), ("a%2Fb", "a/b")])
def test_a_password_is_taken_as_it_is_pasted(monkeypatch, written, meant):
    monkeypatch.setenv("DATABASE_URL", f"postgres://uno:{written}@db:5433/uno?sslmode=require")
    database = environ.Env.db_url_config(environment.url("DATABASE_URL", "postgres"))
    assert [database[key] for key in ("PASSWORD", "HOST", "PORT", "NAME")] == [meant, "db", 5433, "uno"]
    monkeypatch.setenv("REDIS_URL", f"redis://:{written}@cache/1")
    assert unquote(urlsplit(environment.url("REDIS_URL", "redis")).password) == meant
    monkeypatch.setenv("EMAIL_URL", f"smtp://me@example.org:{written}@mail")
    server = environment.mail_server(environment.url("EMAIL_URL", "smtp"))
    assert server["username"] == "me@example.org"
    assert server["password"] == meant
    assert server["host"] == "mail"


@pytest.mark.parametrize("written", ["postgres://db:5432/uno?user=a@b", "postgres://a:b@db/uno?application_name=a@b"])
def test_an_at_sign_in_a_parameter_is_left_alone(monkeypatch, written):
    monkeypatch.setenv("DATABASE_URL", written)
    assert environment.url("DATABASE_URL", "postgres") == written


@pytest.mark.parametrize(
    ("written", "port", "starttls", "ssl"),
    [
        ("smtp://mail", 25, False, False),
        ("smtp+tls://mail", 587, True, False),
        ("smtp+ssl://mail", 465, False, True),
        ("smtps://mail", 465, False, True),
        ("smtp://me:secret@mail:587", 587, True, False),
        ("smtp://postfix:587", 587, False, False),
        ("smtp://mail.example.org:587", 587, True, False),
        ("smtp+ssl://mail.example.org:587", 587, True, False),
        ("smtp+tls://mail:465", 465, False, True),
        ("smtp+tls://mail:2525", 2525, True, False),
        ("smtp://localhost:587", 587, False, False),
    ],
)
def test_a_mail_servers_port_and_encryption_follow_from_each_other(written, port, starttls, ssl):
    server = environment.mail_server(written)
    assert server["port"] == port
    assert server["use_tls"] == starttls
    assert server["use_ssl"] == ssl


@pytest.mark.slow
def test_pages_forms_and_sockets_work_under_another_spelling_and_limits_can_be_set(tmp_path):
    origin = {"Origin": "https://uno.example.org"}
    with Site(tmp_path, UNO_SITE_URL="UNO.example.org:443/", UNO_RATE_LIMITS="signups=1, chat=9") as site:
        site.serve()
        [ana] = site.players("Ana")
        site.table([ana], "red-1 red-2", "red-3 red-4")
        with ana.socket(headers={**origin, "Cookie": f"sessionid={ana.cookie}"}) as socket:
            assert socket.view()["seat"] == 0
        headers = {"Host": "uno.example.org", "X-Forwarded-Proto": "https", "X-CSRFToken": "a" * 32, **origin}
        with httpx.Client(headers=headers, cookies={"csrftoken": "a" * 32}, trust_env=False) as browser:
            assert [browser.post(f"{site.url}/accounts/signup/").status_code for _ in range(2)] == [200, 429]


@pytest.mark.slow
@pytest.mark.parametrize(("host", "trusted"), [("127.0.0.1", True), ("127.0.0.1", False), ("other.example", True)])
def test_celery_checks_the_certificate_of_redis(tmp_path, host, trusted):
    authority, port, pem = trustme.CA(), free_port(), tmp_path / "redis.pem"
    authority.issue_cert(host).private_key_and_cert_chain_pem.write_to_path(pem)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "authority.pem")
    tls = ["--tls-port", str(port), "--tls-cert-file", pem, "--tls-key-file", pem, "--tls-auth-clients", "no"]
    command = [needs("redis-server", "Redis"), "--bind", "127.0.0.1", "--port", "0", "--requirepass", "a/b,c", *tls]
    site = Site(
        tmp_path, REDIS_URL=f"rediss://:a/b,c@127.0.0.1:{port}/0", SSL_CERT_FILE=str(tmp_path / "authority.pem")
    )
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tmp_path) as redis:
        try:
            wait_for(lambda: is_listening(port))
            connect = "from unosite.celery import app; app.connection_for_write().ensure_connection(max_retries=0)"
            done = site.command("shell", "-c", connect)
        finally:
            redis.kill()
    works = trusted and host == "127.0.0.1"
    assert (done.returncode == 0) == works, done.stderr
    assert ("certificate verify failed" in done.stderr) != works, done.stderr
