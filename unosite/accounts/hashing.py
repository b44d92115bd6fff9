from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import close_old_connections, connection

# One for each process, which has about a core to itself.
_QUEUE = ThreadPoolExecutor(max_workers=1, thread_name_prefix="hashing")


class QueuedHasher(PBKDF2PasswordHasher):
    """Django's own hash, which takes a core for a third of a second. A crowd queues for it, and leaves moves theirs."""

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        if connection.in_atomic_block:  # as in the admin, where waiting would hold SQLite's one write lock
            return super().encode(password, salt, iterations)
        close_old_connections()  # or a crowd that waits here would empty the pool
        return _QUEUE.submit(super().encode, password, salt, iterations).result()
