"""Sparring bot: keeps three homes in rotation, and gives one up to anyone who insists."""

from hushroom_bots.escape._habit import Habit


class Polite(Habit):
    period = 3
    home_phases = (0, 1, 2)
    chance_to_yield = 1.0


if __name__ == "__main__":
    Polite.run()
