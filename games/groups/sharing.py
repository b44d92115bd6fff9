"""The standings, for other programs."""

import csv

from django.http import HttpResponse
from django.utils.formats import get_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.groups.models import Season
from games.groups.shapes import Line

MOST_LINES_IN_A_MESSAGE = 20
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def as_message(name: str, season: Season, lines: list[Line]) -> str:
    """For a chat app. `name` is the group's."""
    rows = [f"UNO · {name} · {season}"]
    for line in [line for line in lines if line["games"]][:MOST_LINES_IN_A_MESSAGE]:
        points = ngettext("%(count)s point", "%(count)s points", line["points"]) % {"count": line["points"]}
        medal = MEDALS.get(line["rank"] or 0) if line["points"] else None
        rows.append(f"{medal or str(line['rank']) + '.'} {line['name']}: {points}")
    return "\n".join(rows)


def write_csv(file: HttpResponse, lines: list[Line]) -> None:
    file.write("\ufeff")  # without it Excel garbles the accents
    # Excel splits a line at semicolons wherever the comma marks decimals, as in Brazil.
    writer = csv.writer(file, delimiter=";" if get_format("DECIMAL_SEPARATOR") == "," else ",")
    writer.writerow([_("Place"), _("Name"), _("Points"), _("Games"), _("Wins")])
    writer.writerows(
        [line["rank"], _as_text(line["name"]), line["points"], line["games"], line["wins"]] for line in lines
    )


def _as_text(name: str) -> str:
    """A spreadsheet would take `-Ana` for a formula, and `007` or `1-2` for a number or a date."""
    return name if name[0].isalpha() else f"'{name}"
