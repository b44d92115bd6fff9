"""The sockets. `docs/api.md` lists their frames."""
