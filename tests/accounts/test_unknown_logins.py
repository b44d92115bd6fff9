import pytest
from django.contrib.sessions.models import Session
from django.db import transaction

from games.accounts.models import LoginLink

pytestmark = pytest.mark.django_db


def test_a_visit_between_a_loss_and_its_restore_costs_neither_the_login_nor_the_unsaved_link(vo):
    with transaction.atomic():
        Session.objects.all().delete()
        LoginLink.objects.all().delete()
        assert [vo.get(path).status_code for path in ("/", "/settings/", "/accounts/login/")] == [200, 302, 200]
        transaction.set_rollback(True)
    assert vo.get("/settings/").status_code == 200
    assert vo.link.endswith(f"/{vo.cookies['way_back'].value}/")


def test_logging_out_still_takes_both(vo):
    vo.post("/accounts/logout/")
    assert (vo.cookies["sessionid"].value, vo.cookies["way_back"].value) == ("", "")
