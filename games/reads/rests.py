from games.deciding.state import rest_of

__all__ = ["rest_of"]
