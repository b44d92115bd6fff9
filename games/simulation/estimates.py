"""How many days a game takes, for the form. `docs/over-days.md` has the method and the command."""

from typing import NamedTuple


class Days(NamedTuple):
    without_plans: float
    with_plans: float  # and a slap that makes nobody wait
    with_a_reflex_slap: float  # and plans


BY_SEATS = {
    2: Days(4.6, 1.4, 1.9),
    3: Days(6.9, 1.5, 2.3),
    4: Days(8.5, 1.5, 2.8),
    5: Days(10.0, 1.6, 3.4),
    6: Days(11.9, 1.7, 3.6),
    7: Days(13.1, 1.7, 3.9),
    8: Days(14.2, 1.7, 4.3),
    9: Days(15.5, 1.8, 4.6),
    10: Days(16.7, 1.7, 4.8),
}
