import pytest
from django.core.management import CommandError, call_command

from games.accounts.models import Token, User

pytestmark = pytest.mark.django_db


def test_it_prints_a_token_for_each_user_and_stores_only_hashes(ana, capsys):
    call_command("token", "--create", "ana", "Novo")
    tokens = capsys.readouterr().out.splitlines()
    assert [Token.holder(token).username for token in tokens] == ["Ana", "Novo"]
    assert not any(token[4:] in str(list(Token.objects.values())) for token in tokens)
    assert not User.objects.get(username="Novo").has_usable_password()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["Ana", "Ghost"], "no user named 'Ghost'"), (["--create", "Fine", "a<b"], "'a<b' cannot be a username")],
)
def test_one_bad_name_makes_nothing(ana, arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("token", *arguments)
    assert User.objects.count() == 1
    assert Token.objects.count() == 1
