"""The results file, and everything that is read from it."""
