"""The bulk downloads of course systems. Each module picks out its own and groups them by team."""
