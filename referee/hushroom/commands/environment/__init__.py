"""`hushroom.environment`: a match that a learner plays one action at a time."""
