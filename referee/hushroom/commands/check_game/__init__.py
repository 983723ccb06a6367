"""`check-game`: the tests that every game must pass, ours too."""
