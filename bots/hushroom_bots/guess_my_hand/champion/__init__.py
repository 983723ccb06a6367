"""The bot to beat. docs/champion-guess-my-hand.md explains it, and bot.py is the place to start."""

from hushroom_bots.guess_my_hand.champion.bot import Champion

__all__ = ["Champion"]
