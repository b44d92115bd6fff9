"""The game itself: rules, timing, bots, deciding and their formats. It has no I/O, no clock and no ORM."""
