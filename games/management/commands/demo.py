from typing import Any

from django.conf import settings
from django.core.management import CommandError

from games.management import SiteCommand
from games.site import demo


class Command(SiteCommand):
    help = "Fills an empty site with sample players and games, and says how to log in."

    def handle(self, *args: Any, **options: Any) -> None:
        if demo.has_real_users():
            raise CommandError(
                "This site has real users, so it was left alone. For a demo beside it, give UNO_DATA_DIR a new folder "
                "and leave DATABASE_URL unset."
            )
        made = demo.fill()
        site = settings.SITE_URL or "http://127.0.0.1:8000"
        self.stdout.write("The demo is ready." if made else "The demo was already here. Its passwords are now these.")
        self.stdout.write(f"Start the site with `unosite serve`, and log in at {site}/accounts/login/\n\n")
        for name, hint in [
            (demo.PLAYER, "a game and a group wait for you"),
            (demo.MODERATOR, "a report waits at /admin/"),
        ]:
            if password := demo.new_password(name):
                self.stdout.write(f"  {name:16}password: {password}   ({hint})")
