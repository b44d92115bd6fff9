from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import transaction

from games.accounts.models import Token, User
from games.accounts.names import is_reserved
from games.management import SiteCommand


class Command(SiteCommand):
    help = "Prints a new API token for each user, one a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="+", metavar="NAME")
        parser.add_argument("--create", action="store_true", help="make missing users, with no password")

    def handle(self, *args: Any, names: list[str], create: bool, **options: Any) -> None:
        with transaction.atomic():
            secrets = [Token.issue(find_user(name, create=create)) for name in names]
        self.stdout.write("\n".join(secrets))


def find_user(name: str, *, create: bool) -> User:
    if user := User.named(name):
        return user
    if not create:
        raise CommandError(f"There is no user named {name!r}. Add --create to make one.")
    try:
        User._meta.get_field("username").clean(name, None)
        if is_reserved(name):
            raise ValidationError("It is reserved.")
    except ValidationError as error:
        raise CommandError(f"{name!r} cannot be a username. {' '.join(error.messages)}") from None
    return User.objects.create_user(name)
