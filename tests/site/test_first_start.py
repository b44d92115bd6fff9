import pytest

from games.accounts.models import User
from games.site import first_start
from games.site.models import FirstStartLink
from tests.support.rigging import give_password

pytestmark = pytest.mark.django_db

ADMIN = {"name": "Dona Inês", "password": "tapa no monte", "again": "tapa no monte"}


def superusers():
    return [user.username for user in User.objects.filter(is_superuser=True)]


@pytest.fixture
def link(clock):
    return f"/first-start/{first_start.new_secret()}/"


def test_only_a_post_spends_the_link_and_only_once(link, client):
    assert [client.get(link).status_code for _ in range(2)] == [200, 200]
    assert client.post(link, ADMIN, follow=True).request["PATH_INFO"] == "/admin/site/thissite/"
    assert client.post(link, {**ADMIN, "name": "Outra"}).status_code == 404
    assert superusers() == ["Dona Inês"]
    assert first_start.new_secret() is None


def test_the_secret_is_not_stored(link):
    [row] = FirstStartLink.objects.values()
    assert link.split("/")[2] not in str(row)


def test_it_lasts_an_hour(link, client, clock):
    clock.skip(3599)
    assert client.get(link).status_code == 200
    clock.skip(1)
    assert client.post(link, ADMIN).status_code == 404
    assert superusers() == []


def test_a_superuser_made_in_another_way_ends_it(link, client, host):
    assert client.post(link, ADMIN).status_code == 404


@pytest.mark.parametrize(
    ("wrong", "why"),
    [
        ({"password": "123"}, "too short"),
        ({"again": "tapa"}, "passwords differ"),
        ({"name": "ana"}, "That name is taken"),
    ],
)
def test_a_mistake_does_not_spend_it(link, client, ana, wrong, why):
    assert why in client.post(link, ADMIN | wrong).text
    client.post(link, ADMIN)
    assert superusers() == ["Dona Inês"]


def test_someone_who_has_signed_up_already_keeps_their_account(link, ana, client):
    give_password("Ana", "tapa no monte")
    client.force_login(User.named("Ana"))
    client.post(link, {"me": ""})
    assert superusers() == ["Ana"]


def test_the_only_superuser_cannot_shut_themselves_out(host):
    user = User.objects.get(is_superuser=True)
    assert host.browser.post(f"/admin/accounts/user/{user.pk}/change/", {}).status_code == 302  # with no box ticked
    assert host.browser.get("/admin/").status_code == 200


def test_a_site_whose_superuser_is_shut_out_prints_a_link_again(host):
    assert first_start.new_secret() is None
    User.objects.update(is_staff=False)
    assert first_start.new_secret()
