from dataclasses import asdict
from typing import Literal

from games.rules.options import Options

Preset = Literal["brazilian", "classic"]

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


def nearest(options: Options) -> Preset:
    return min(PRESETS, key=lambda preset: len(differences(options, preset)))
