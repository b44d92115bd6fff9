"""What stands in for Redis and for separate workers when the whole site is one process."""
