"""The house rules that a table can switch, and their presets."""

from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Literal

Preset = Literal["brazilian", "classic"]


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
SWITCHES = [name for name, value in asdict(Options()).items() if isinstance(value, bool)]


def differences(options: Options, preset: Preset) -> list[str]:
    """The switches that are not as in the preset."""
    return [name for name in SWITCHES if getattr(options, name) != getattr(PRESETS[preset], name)]


@lru_cache
def nearest(options: Options) -> Preset:
    return min(PRESETS, key=lambda preset: len(differences(options, preset)))
