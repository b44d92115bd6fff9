"""What one running process needs: its threads, its queues, its channel layer and its database connections."""
