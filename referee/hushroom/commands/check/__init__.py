"""`check`: try a bot in the awkward cases, and tell its author what to mend."""
