"""A running game: writing it, showing it to each seat, its chat, its sockets and its deadlines."""
