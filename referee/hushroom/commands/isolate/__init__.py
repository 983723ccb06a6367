"""`isolate` and `simulator`: seats for the players of a simulator that was not written for us."""
