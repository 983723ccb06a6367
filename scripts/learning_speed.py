"""Steps a second of Hushroom's environments, beside two of PettingZoo's own games."""

import argparse
import random
import time
from importlib import import_module
from statistics import median
from typing import Any

import hushroom

YARDSTICK = "PettingZoo's tic-tac-toe"


def environments() -> dict[str, Any]:
    return {
        YARDSTICK: import_module("pettingzoo.classic.tictactoe.tictactoe").env(),
        "PettingZoo's rock-paper-scissors": import_module("pettingzoo.classic.rps.rps").env(),
        "Escape, room of 5": hushroom.environment("escape", players=5),
        "Escape, room of 100": hushroom.environment("escape", players=100),
        "Guess My Hand": hushroom.environment("guess-my-hand"),
    }


def steps_a_second(env: Any, seconds: float) -> float:
    """Random legal actions, by processor time. Resets take time, and are not counted as steps."""
    steps, began = 0, time.process_time()
    env.reset(seed=1)
    while (spent := time.process_time() - began) < seconds:
        for agent in env.agent_iter(100):
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.reset()
                break
            masked = isinstance(seen, dict)
            legal = seen["action_mask"].nonzero()[0] if masked else range(env.action_space(agent).n)
            env.step(int(random.choice(legal)))
            steps += 1
    return steps / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.3, help="for each of five rounds")
    seconds, envs = parser.parse_args().seconds, environments()
    rounds = [{name: steps_a_second(env, seconds) for name, env in envs.items()} for _ in range(5)]
    print("| Environment | Steps a second | Times tic-tac-toe's |\n|---|---|---|")
    for name in envs:
        rate = median(each[name] for each in rounds)
        ratio = median(each[name] / each[YARDSTICK] for each in rounds)
        print(f"| {name} | {round(rate, -3):,.0f} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
