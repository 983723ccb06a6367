"""Write a Hushroom bot in Python. See docs/writing-a-bot.md."""

from hushroom_sdk.bot import SUBSTITUTE, Bot, Result
from hushroom_sdk.connection import run
from hushroom_sdk.escape import EscapeBot, EscapeTurn
from hushroom_sdk.guess_my_hand import DECK, RANKS, SEATS, SUITS, CardTurn, Guess, GuessMyHandBot

__all__ = [
    "DECK",
    "RANKS",
    "SEATS",
    "SUBSTITUTE",
    "SUITS",
    "Bot",
    "CardTurn",
    "EscapeBot",
    "EscapeTurn",
    "Guess",
    "GuessMyHandBot",
    "Result",
    "run",
]
