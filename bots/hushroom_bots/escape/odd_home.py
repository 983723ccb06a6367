"""Sparring bot: keeps a home on odd turns, and wanders on even ones."""

from hushroom_bots.escape._habit import Habit


class OddHome(Habit):
    home_phases = (1,)


if __name__ == "__main__":
    OddHome.run()
