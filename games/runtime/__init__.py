"""What one running process needs and knows: its threads, its queues, its database connections and their faults."""
