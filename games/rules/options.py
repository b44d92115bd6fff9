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
