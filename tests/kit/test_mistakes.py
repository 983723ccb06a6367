"""An author's mistakes are named, and are never a team's fault."""

import pytest

import hushroom as api
from hushroom.commands.check_game.command import examine
from hushroom.commands.new import write_starter
from hushroom.games.mistakes import GameMistake
from hushroom.match.replay import Replay
from hushroom.results.reader import open_results
from hushroom_sdk import Bot
from tests.support import hushroom, hushroom_json, write

pytestmark = pytest.mark.usefixtures("dice")
RANDOM = ["random", "random"]


@pytest.mark.parametrize(
    ("game", "test", "words"),
    [
        ("id", "playouts", "`act_view` has the key 'id'"),
        ("late-id", "playouts", "`act_view` has the key 'id'"),
        ("seed", "playouts", "`start_view` has the key 'seed'"),
        ("whole-seed", "messages", "`start_view` has the key 'seed'"),
        ("keys", "playouts", "`act_view()['cells'][0]` has the key 1"),
        ("end-keys", "playouts", "`end_view()['totals']` has the key 0"),
        ("set", "playouts", "`act_view()['seen']` is a set"),
        ("no-view", "playouts", "`start_view` returned None"),
        ("no-ask", "messages", 'needs the key "ask"'),
        ("infinity", "messages", "`act_view()['best']` is inf"),
        ("nan-score", "playouts", "the scores [nan, 0]"),
        ("one-score", "playouts", "Give a list of 2"),
        ("true", "substitutes", "`check` refuses (True)"),
        ("raises", "junk", "move='')` raised an error"),
        ("takes-nan", "junk", "`check` accepts nan"),
        ("takes-all", "junk", "`Dice.apply(moves={0: 'ZZ'"),
        ("bare-substitute", "playouts", "`substitute` returned 1"),
        ("tuple-move", "substitutes", "`substitute` gave ()"),
        ("five-alike", "chance", "drawn from twice, at games.py, line"),
        ("telltale", "chance", "and at games.py"),
        ("global-chance", "determinism", "two different games"),
        ("restless", "determinism", "Calling `narrate` changes the game: 'guesses' differs"),
        ("drawing", "determinism", "Calling `substitute` changes the game"),
        ("set-order", "other processes", "'names' differs"),
        ("leak", "leaks", "'hint' differs in seat"),
        ("idle-twin", "leaks", "`twin` changes nothing"),
        ("endless", "playouts", "had not ended"),
        ("third-seat", "playouts", "`pending` returned (2,)"),
        ("flag", "declarations", "would be --seed"),
        ("no-bots", "declarations", "`bot_folder` is"),
        ("range", "scores", "`score_range` is 0 to 1"),
    ],
)
def test_check_game_names_the_mistake(game, test, words):
    first = examine(game, {"games": 8}).to_dict()["mistakes"][0]
    assert first["test"] == test and words in first["message"], first


def test_the_command_and_the_function_fail_on_a_mistake():
    assert "FAIL  leaks" in hushroom("check-game", "leak", status=1).stdout
    with pytest.raises(api.HushroomError, match="'hint' differs"):
        api.check_game("leak")


@pytest.mark.parametrize(("game", "words"), [("keys", "has the key 1"), ("raises", "move='3'")])
def test_a_run_stops_with_the_cause_and_leaves_no_file(tmp_path, game, words):
    bot = f"""
        from hushroom_sdk import Bot

        class Guesser(Bot):
            game = "{game}"

            def act(self, request):
                return {3 if game == "keys" else "'3'"}

        Guesser.run()
    """
    bots = write(tmp_path / "bot.py", bot), "random"
    said = hushroom("play", game, *bots, "--out", tmp_path / "out/games", status=1).stderr
    assert "no team's fault" in said and words in said and "hushroom/match" not in said
    assert [*(tmp_path / "out").iterdir()] == []


@pytest.mark.parametrize("game", ["id", "late-id", "seed", "end-keys", "set", "true", "nan-score"])
def test_no_mistake_is_booked_to_a_bot(game):
    guesser = type("Guesser", (Bot,), {"game": game, "act": lambda _, r: 9 if r["id"] == 7 else 3})
    with pytest.raises(GameMistake):
        api.play(game, [guesser, guesser], in_process=True)


@pytest.mark.parametrize(
    "game", ["dice", "numpy", "own-turn", "whole-seed", "no-move", "tuple-move"]
)
def test_what_is_harmless_plays_and_replays(tmp_path, game):
    [played] = api.play(game, RANDOM, in_process=True, out=tmp_path / "out").games
    assert not played.faults and {type(score) for score in played.scores} == {int}
    with open_results(tmp_path / "out") as results:
        replay = Replay(results.recording(results.stored_game(1)))
    assert [step.faults for step in replay.steps()] == [{}] * 3
    assert [*replay.state.outcome().scores] == played.scores


def test_a_live_list_is_shown_as_it_was_on_each_turn(tmp_path):
    api.play("dice", RANDOM, in_process=True, out=tmp_path / "out")
    with open_results(tmp_path / "out") as results:
        sent = results.recording(results.stored_game(1)).transcript(0)
    assert [len(each.message["guesses"]) for each in sent[1:-1]] == [0, 1, 2]


def test_where_faults_cost_a_seat_a_team_gains_nothing_by_asking_for_substitutes(tmp_path):
    for team in ("idle", "lazy"):
        write_starter(tmp_path / "class" / team, "strict", "python")
    checked = hushroom_json("check", tmp_path / "class/lazy", "--game", "strict", "--games", 1)
    assert checked["reproducible"] and [each["kind"] for each in checked["warnings"]] == [
        "substitute"
    ]
    flags = {"game": "strict", "games": 1, "yardsticks": ["random"], "out": tmp_path / "out"}
    rows = api.compete(tmp_path / "class", **flags).standings
    faults = {row["team"]: row["faults"] for row in rows}
    assert faults == {"idle": 4, "lazy": 4, "random (yardstick)": 0}
