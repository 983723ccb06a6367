"""Sparring bot: keeps a home on even turns, and seldom gives it up."""

from hushroom_bots.escape._habit import Habit


class Stubborn(Habit):
    home_phases = (0,)
    chance_to_yield = 0.1


if __name__ == "__main__":
    Stubborn.run()
