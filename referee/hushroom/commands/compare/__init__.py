"""`compare`: play two bots on the same deals until it is clear which is better."""
