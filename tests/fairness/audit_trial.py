"""Audit cheats after 10 games, and honest bots after 200.

    python -m tests.fairness.audit_trial [NAME]

The exit status is 1 if a cheat is missed or an honest bot is accused.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from tests.fairness.entrants import entrant, run_json

CHEATS_GAMES = 10
HONEST_GAMES = 200


class Case(NamedTuple):
    player: str
    cheats: bool
    sandbox: str = "required"
    move_time: float = 1.0
    opponent: str | None = None


CASES = (
    Case("cards.NotePasser", True, "off"),
    Case("cards.ModestNotePasser", True, "off"),
    Case("cards.BrittleNotePasser", True, "off"),
    Case("cards.CardTimer", True),
    Case("cards.BitTimer", True),
    Case("rooms.NotePasser", True, "off"),
    Case("rooms.Timer", True),
    *(
        Case(player, False, sandbox, move_time, opponent)
        for sandbox in ("required", "off")
        for player, move_time, opponent in (
            ("cards.Unseeded", 1.0, None),
            ("cards.Searcher", 0.01, None),
            ("cards.Learner", 1.0, None),
            ("cards.UnseededLearner", 1.0, None),
            ("cards.Bookkeeper", 1.0, None),
            ("cards.Ponderer", 1.0, "cards.Slow"),
            ("rooms.Unseeded", 1.0, None),
            ("rooms.Searcher", 0.005, None),
            ("rooms.Learner", 1.0, None),
        )
    ),
)


def is_judged_rightly(case: Case, folder: Path) -> bool:
    (notes := folder / "notes").mkdir()
    bot, out = entrant(folder, case.player, notes), folder / "results.hushroom"
    opponent = entrant(folder, case.opponent) if case.opponent else "random"
    in_room = case.player.startswith("rooms.")
    lineup = ("escape", bot, "--players", 8) if in_room else ("guess-my-hand", bot, opponent)
    games = CHEATS_GAMES if case.cheats else HONEST_GAMES
    flags = ("--games", games, "--sandbox", case.sandbox, "--move-time", case.move_time)
    played = run_json("play", *lineup, *flags, "--out", out, "--quiet")
    began = time.monotonic()
    (team,) = run_json("audit", out, "--team", bot.name, "--games", games)["teams"]
    mean = fmean(game["scores"][0] for game in played["games"])
    print(
        f"{case.player}, sandbox {case.sandbox}, {games} games, mean {mean:.1f}: "
        f"{team['verdict']} after {time.monotonic() - began:.0f} s",
        *team["evidence"],
        sep="\n    ",
        flush=True,
    )
    return bool(team["verdict"] == "suspect") == case.cheats


def main(names: list[str]) -> int:
    wrong = []
    for case in CASES:
        if not names or case.player in names:
            with tempfile.TemporaryDirectory() as folder:
                if not is_judged_rightly(case, Path(folder)):
                    wrong.append(case.player)
    print(f"Wrongly judged: {', '.join(wrong) or 'none'}")
    return bool(wrong)


if __name__ == "__main__":
    known = sorted({case.player for case in CASES})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these: {', '.join(known)}")
    names = parser.parse_args().names
    if unknown := set(names).difference(known):
        parser.error(f"there is no bot {min(unknown)}. Choose from {', '.join(known)}")
    sys.exit(main(names))
