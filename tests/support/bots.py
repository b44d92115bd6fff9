from dataclasses import replace

from games.engine import bots
from games.engine.rules import see
from games.engine.simulation import START
from games.engine.timing import PACES, Clock


def picks(level, position, memory=bots.BLANK):
    """Every move that a bot in seat 0 makes, over many throws of its dice."""
    position = replace(position, called=tuple(position.exposed))
    table = (bots.LEVELS[level], see(position, 0), memory, Clock.at_the_deal(PACES["live"], START))
    return {bots.Bot(*table, str(luck)).next_move().decide()._replace(uno=False) for luck in range(80)}
