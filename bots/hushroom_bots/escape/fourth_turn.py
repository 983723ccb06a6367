"""Sparring bot: keeps a home on turns 1, 5, 9 and so on, and wanders between."""

from hushroom_bots.escape._habit import Habit


class FourthTurn(Habit):
    period = 4
    home_phases = (1,)


if __name__ == "__main__":
    FourthTurn.run()
