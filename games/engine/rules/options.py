"""The house rules that a table can switch, and their presets."""

import math
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Literal

Preset = Literal["brazilian", "classic"]

MIN_PLAYERS = 2
MAX_PLAYERS = 10
A_PAIR = 2  # the smallest team
MAX_TEAMS = MAX_PLAYERS // A_PAIR


@dataclass(frozen=True, slots=True)
class Options:
    """The house rules that a table plays with. The API, records, views and the scripts' types all derive from this.

    Whatever was stored before an option existed gets its default, so a new one must default to the game as it was.
    """

    slap: bool = True
    silence: bool = True
    swap: bool = True
    cut: bool = True
    pairs: bool = True
    stack: bool = True
    decks: int = field(default=1, metadata={"ge": 1, "le": 2})
    free_draw: bool = False
    draw_until: bool = False
    penalty_skips: bool = False
    black_on_black: bool = False
    stack_draw4: bool = False
    challenge: bool = False
    first_card_acts: bool = False
    last_card_draws: bool = False
    reverse_skips: bool = False
    number_finish: bool = False
    teams: int = field(default=0, metadata={"ge": 0, "le": MAX_TEAMS, "description": "0, or from 2 to 5"})
    open_partners: bool = False

    def team_of(self, seat: int) -> int:
        """With no teams, each seat is a team of its own."""
        return seat % self.teams if self.teams else seat

    def are_partners(self, seat: int, other: int) -> bool:
        return bool(self.teams) and seat != other and (seat - other) % self.teams == 0

    def players_needed(self, seated: int) -> int:
        """The first number from `seated` up that divides into the teams. It may be more than a table holds."""
        if not self.teams:
            return max(seated, MIN_PLAYERS)
        return max(math.ceil(seated / self.teams), A_PAIR) * self.teams

    def can_deal(self, seated: int) -> bool:
        return seated == self.players_needed(seated)


PRESETS: dict[Preset, Options] = {
    "brazilian": Options(),
    # The rules printed in the box.
    "classic": Options(
        **dict.fromkeys(("slap", "silence", "swap", "cut", "pairs", "stack"), False),
        free_draw=True,
        penalty_skips=True,
        black_on_black=True,
        challenge=True,
        first_card_acts=True,
        last_card_draws=True,
        reverse_skips=True,
    ),
}
# Those that any table can switch. `open_partners` is a part of playing in teams, which either preset allows.
SWITCHES = [name for name, value in asdict(Options()).items() if isinstance(value, bool) and name != "open_partners"]


def differences(options: Options, preset: Preset) -> list[str]:
    """The switches that are not as in the preset."""
    return [name for name in SWITCHES if getattr(options, name) != getattr(PRESETS[preset], name)]


@lru_cache
def nearest(options: Options) -> Preset:
    return min(PRESETS, key=lambda preset: len(differences(options, preset)))
