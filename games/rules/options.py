from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Options:
    """The house rules that a table plays with."""

    slap: bool = True
    silence: bool = True
    swap: bool = True
    cut: bool = True
    pairs: bool = True
    stack: bool = True
    decks: int = 1
