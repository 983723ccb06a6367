"""Results files of every released format still open, whole. Add to these; never change them."""

import gzip
import json
import weakref
from pathlib import Path

import pytest

from hushroom.commands.standings import Standings
from hushroom.match.replay import Replay
from hushroom.results.database import FORMAT_VERSION
from hushroom.results.reader import open_results
from hushroom.results.rows import game_rows, move_rows

HERE = Path(__file__).parent
FILES = sorted(HERE.glob("format-*.sqlite.gz"))


def test_the_current_format_has_a_sample():
    assert any(path.name.startswith(f"format-{FORMAT_VERSION}-") for path in FILES)


@pytest.mark.parametrize("packed", FILES, ids=lambda path: path.name)
def test_it_gives_the_standings_and_games_that_it_gave_then(packed, tmp_path):
    then = json.loads((HERE / packed.name.replace(".sqlite.gz", ".json")).read_text())
    (tmp_path / "old.hushroom").write_bytes(gzip.decompress(packed.read_bytes()))
    with open_results(tmp_path / "old.hushroom") as results:
        now = Standings(results).to_dict()
        assert now["excluded"][0].items() >= then["standings"]["excluded"][0].items()
        for row, old_row in zip(now["standings"], then["standings"]["standings"], strict=True):
            for key, value in old_row.items():
                if key not in ("low", "high"):  # they once ran below the least possible score
                    assert row[key] == (pytest.approx(value) if type(value) is float else value)
            assert 0 <= row["low"] <= row["mean"] <= row["high"]
        sent = [
            exchange.message for exchange in results.recording(results.stored_game(1)).transcript(0)
        ]
        assert sent == then["replay"]["messages"]
        for game in map(results.stored_game, results.game_ids()):
            replay = Replay(results.recording(game))
            assert list(replay.steps())
            assert replay.state.outcome() == (game.record.outcome, game.record.scores)
        decisions = sum(row["decisions"] for row in game_rows(results))
        assert sum(1 for _ in move_rows(results)) == decisions
        freed = weakref.ref(Replay(results.recording(game)).match)
        assert freed() is None  # or a long export would pile them up until a collection
        assert "oops" in next(results.logs("faulty")).text
