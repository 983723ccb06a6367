"""Sparring bot: keeps a home on every third turn, and wanders between."""

from hushroom_bots.escape._habit import Habit


class ThirdTurn(Habit):
    period = 3
    home_phases = (0,)


if __name__ == "__main__":
    ThirdTurn.run()
