"""A class of 12, whose strengths are known, plays 3 maps x 3 nets at drawn tables."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import hushroom
import trawl

NAMES = "kestrel avocet wren heron dunlin tern eider petrel bittern siskin grebe osprey"
BEST_FIRST = NAMES.split()


def write_class(folder: Path) -> None:
    """Each team casts further from the shoal than the one before."""
    code = (trawl.HERE / "bots/greedy.py").read_text()
    for place, team in enumerate(BEST_FIRST):
        (folder / f"{team}.py").write_text(code.replace("MISS = 0.0", f"MISS = {0.07 * place}"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="trial")
    parser.add_argument("--out", type=Path, help="keep the results in this file")
    given, began = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        write_class(Path(folder))
        results = hushroom.compete(
            folder,
            game="trawl",
            sweep={"map": trawl.HERE / "maps", "net": [1, 1.5, 2]},
            days=3,
            tables=36,
            games=12,
            seed=given.seed,
            out=given.out or Path(folder, "trial.hushroom"),
        )
    for row in results.overall:
        planted = BEST_FIRST.index(row["team"]) + 1
        print(f"{row['rank']:2} {row['team']:8} planted {planted:2}, {[*row['ranks'].values()]}")
    ranks = {row["team"]: row["rank"] for row in results.overall}
    in_order = [ranks[team] for team in BEST_FIRST] == [*range(1, len(BEST_FIRST) + 1)]
    print(f"{'In' if in_order else 'NOT in'} the planted order.", end=" ")
    print(f"It took {time.monotonic() - began:.0f} s.")
    return not in_order


if __name__ == "__main__":
    sys.exit(main())
