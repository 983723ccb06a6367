"""One game, with no I/O: requests out, answers in, and the record of it."""
