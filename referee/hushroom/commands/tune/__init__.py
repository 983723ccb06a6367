"""`tune`: search for the best values of a bot's parameters, and then test them afresh."""
