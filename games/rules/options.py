from dataclasses import dataclass, field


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
