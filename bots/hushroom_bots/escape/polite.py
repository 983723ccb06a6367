"""Sparring bot: keeps two homes, and gives one up to anyone who insists."""

from hushroom_bots.escape._habit import Habit


class Polite(Habit):
    home_phases = (0, 1)
    chance_to_yield = 1.0


if __name__ == "__main__":
    Polite.run()
