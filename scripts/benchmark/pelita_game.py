"""Prints the moves a second of pelita's own game between two remote teams that stand still."""

import importlib
import tempfile
import time
from pathlib import Path

_TEAM = 'TEAM_NAME = "Still"\n\ndef move(bot, state):\n    return bot.position\n'


def main() -> None:
    game = importlib.import_module("pelita.game")
    maze = importlib.import_module("pelita.maze_generator").generate_maze(rng=1)
    with tempfile.TemporaryDirectory() as folder:
        team = Path(folder, "still.py")
        team.write_text(_TEAM)
        state = game.setup_game([str(team)] * 2, layout_dict=maze, rng=1, print_result=False)
        moves, began = 0, time.perf_counter()
        while state["game_phase"] == "RUNNING":
            state = game.play_turn(state)
            moves += 1
            if moves == 1100:  # short of the last round, so that no shutdown is timed
                print(moves / (time.perf_counter() - began))


if __name__ == "__main__":
    main()
