"""Results, ratings and statistics. A worker enters each game after it ends, so no move waits for any of this."""
