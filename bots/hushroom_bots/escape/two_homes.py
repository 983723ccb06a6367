"""Sparring bot: keeps one home on odd turns and another on even ones."""

from hushroom_bots.escape._habit import Habit


class TwoHomes(Habit):
    home_phases = (0, 1)


if __name__ == "__main__":
    TwoHomes.run()
