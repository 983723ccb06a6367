"""`compete`: who plays whom in a class, and seeing that they do."""
