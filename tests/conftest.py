import scripts  # noqa: F401 (it keeps numpy to one thread, as the referee does for bots)
