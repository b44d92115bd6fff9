"""The JSON that crosses the site's edge: moves, records, views and stored snapshots."""
