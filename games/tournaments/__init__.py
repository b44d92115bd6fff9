"""A group's knock-out tournaments. It stands above groups, and calls their services and the game's."""
