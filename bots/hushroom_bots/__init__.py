"""The bundled bots. Each module in a game's folder is one bot, run with `python -m`."""
