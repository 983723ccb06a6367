"""`tune`, and `compare` with more than two bots."""

import os
import random
import subprocess

import pytest

import hushroom as api
from hushroom.commands.compare.sequential import SequentialTest
from hushroom.commands.tune.search import Search
from hushroom.submissions.parameters import Parameter
from tests.competition.classes import bot_source, stored_games
from tests.support import HUSHROOM, hushroom, hushroom_json, wait_until, write

SPACE = [Parameter("focus", 0.1, 0.0, 1.0), Parameter("idle", 3, 1, 100, log=True)]


def searched(score, seed, trials=25):
    """`score` takes a trial's values. Each deal has luck of its own, and each game some more."""

    def play(running, deals):
        for trial in running:
            for deal in deals:
                luck = random.Random(f"{seed} {deal}").gauss(0, 3)
                noise = random.Random(f"{seed} {deal} {trial.values}").gauss(0, 1)
                trial.scores[deal] = score(trial.values) + luck + noise

    search = Search(SPACE, seed, 60, lower_is_better=False)
    while search.asked < trials:
        search.step(min(4, trials - search.asked), play)
    return search


@pytest.mark.parametrize("seed", range(5))
def test_a_planted_best_value_is_found_within_25_trials_and_bad_ones_are_dropped(seed):
    search = searched(lambda values: -20 * abs(values["focus"] - 0.7), seed)
    assert search.best.values["focus"] == pytest.approx(0.7, abs=0.05)
    assert search.trials[0].values == {"focus": 0.1, "idle": 3}
    assert sum(trial.deals for trial in search.trials) < 0.7 * 25 * 60


def test_several_pairs_share_the_chance_of_a_false_claim():
    assert sum(SequentialTest(200, pairs=6).looks.values()) == pytest.approx(0.05 / 6)


@pytest.mark.slow
def test_a_new_bot_is_tuned_and_written_and_its_comments_are_kept(tmp_path):
    hushroom("new", "my", "--game", "guess-my-hand", cwd=tmp_path)
    before = (tmp_path / "my/bot.toml").read_text()
    flags = ("--game", "guess-my-hand", "--trials", 8, "--games", 25, "--seed", 1, "--write")
    flags += ("--in-process",)
    printed = hushroom("tune", "my", *flags, cwd=tmp_path).stdout
    assert "Mean score against signal" in printed and "fresh deals the winner gains" in printed
    after = (tmp_path / "my/bot.toml").read_text()
    best = after.partition("default = ")[2].partition(",")[0]
    assert float(best) > 0.5 and after == before.replace("default = 0.0", f"default = {best}")


def test_the_winner_is_named_so_that_it_plays_though_its_folder_has_an_equals_sign(tmp_path):
    hushroom("new", "my", "--game", "guess-my-hand", cwd=tmp_path)
    bot = (tmp_path / "my").rename(tmp_path / "try=2")
    flags = {"seed": 1, "in_process": True}
    printed = repr(api.tune(str(bot), game="guess-my-hand", trials=3, games=20, **flags))
    assert "over the defaults." in printed
    winner = printed.partition("Play it as ")[2].partition(", or make")[0]
    assert winner.startswith(f"{bot}@signal=")
    teams = api.play("guess-my-hand", [winner, "random"], **flags).to_dict()["teams"]
    assert winner.removeprefix(str(tmp_path))[1:] in teams


def idle_bot(folder):
    """Its parameter changes its luck, and nothing else."""
    write(folder / "bot.py", bot_source("self.rng.seed(self.rng.random() + self.parameters['x'])"))
    write(folder / "bot.toml", 'run = "python bot.py"\nparameters.x = {default=0.5, min=0, max=1}')
    return folder


def test_the_winner_is_judged_on_other_deals_and_luck_is_not_written(tmp_path):
    bot, out = idle_bot(tmp_path / "bot"), tmp_path / "r"
    before = (bot / "bot.toml").read_text()
    flags = {"players": 3, "trials": 8, "games": 10, "seed": 2, "in_process": True, "out": out}
    result = api.tune(str(bot), game="escape", write=True, **flags).to_dict()
    assert result["parameters"] != result["defaults"] and result["low"] < 0 < result["high"]
    assert not (result["improved"] or result["written"])
    assert (bot / "bot.toml").read_text() == before
    deals_of_defaults = [game[3] for game in stored_games(out) if game[2] == ("bot",)]
    assert deals_of_defaults == [*range(11, 51)]


@pytest.mark.slow
def test_a_stopped_search_goes_on_to_the_result_of_an_unbroken_one(tmp_path):
    bot, cache = idle_bot(tmp_path / "bot"), {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    command = ["tune", bot, "--game", "escape", "--players", "3", "--trials", "8", "--games", "5"]
    command += ["--seed", "s"]
    environment = {**os.environ, **cache}
    with subprocess.Popen([*HUSHROOM, *command], stderr=subprocess.PIPE, env=environment) as run:
        wait_until(lambda: b"After 4 trials" in run.stderr.readline())
        run.kill()
    resumed = hushroom(*command, "--json", env=cache)
    assert "Going on from" in resumed.stderr
    assert list((tmp_path / "cache").rglob("*.hushroom")) == []
    assert resumed.stdout == hushroom(*command, "--json", "--workers", 1, env=cache).stdout


def test_a_bot_without_parameters_is_told_how_to_declare_them():
    with pytest.raises(api.InputError, match=r"nothing to tune.*\n.*\[parameters\]"):
        api.tune("example", game="escape", in_process=True)


def switched_bot(folder):
    write(folder / "bot.py", bot_source("pass"))
    write(folder / "bot.toml", 'run = "python bot.py"\n[parameters]\nquick = false\nlazy = true')
    return folder


def test_a_held_value_is_never_written_untested(tmp_path):
    flags = {"game": "escape", "players": 3, "games": 2, "in_process": True}
    with pytest.raises(api.InputError, match="would change the default of quick,"):
        api.tune(f"{switched_bot(tmp_path)}@quick=true", write=True, **flags)
    with pytest.raises(api.InputError, match="holds every parameter fixed"):
        api.tune(f"{tmp_path}@quick=true,lazy=true", **flags)


@pytest.mark.parametrize(("trials", "tried"), [(3, 3), (30, 4)])
def test_repeated_values_are_no_trials(tmp_path, trials, tried):
    flags = {"game": "escape", "players": 3, "games": 2, "in_process": True, "seed": 1}
    result = api.tune(str(switched_bot(tmp_path)), trials=trials, **flags).to_dict()
    assert len({str(each["parameters"]) for each in result["trials"]}) == tried


def test_compare_takes_three_bots_in_two_sizes_of_room(tmp_path):
    command = ("compare", "random", "example", "champion", "--game", "escape", "--players", "5,7")
    flags = ("--games", 30, "--max-turns", 60, "--seed", 1, "--in-process", "--out", tmp_path / "r")
    pairs = hushroom_json(*command, *flags)["comparisons"]
    assert [(each["players"], *(bot["team"] for bot in each["bots"])) for each in pairs] == [
        (players, *pair)
        for players in (5, 7)
        for pair in (("random", "example"), ("random", "champion"), ("example", "champion"))
    ]
    assert [each["better"] for each in pairs[3:5]] == ["example", "champion"]
    assert len(stored_games(tmp_path / "r")) == 6 * pairs[0]["deals"]  # no room is played twice
