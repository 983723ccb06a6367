"""What a move is charged. A busy machine must not change any of these rulings."""

import pytest

from hushroom.isolation.tree import can_measure_waiting
from hushroom.match.replay import Replay
from hushroom.results.reader import open_results
from tests.fairness.clock_trial import play_overloaded
from tests.fairness.entrants import entrant
from tests.support import hushroom, hushroom_json, lacking, write


@pytest.fixture
def fair_clock(start):
    if not can_measure_waiting():
        lacking("needs Linux's scheduler statistics")


def play(folder, player, seconds, *flags, **options):
    bot, out = entrant(folder, player, seconds), folder / "out.hushroom"
    played = hushroom_json("play", "guess-my-hand", bot, "random", "--out", out, *flags, **options)
    return played, [(f["seat"], f["turn"], f["kind"]) for f in played["games"][0]["faults"]]


def norths_times_ms(folder):
    with open_results(folder / "out.hushroom") as results:
        steps = Replay(results.recording(results.stored_game(1))).steps()
        return [step.time_us(0) / 1000 for step in steps if 0 in step.moves]


def test_sleep_is_charged(tmp_path, fair_clock):
    played, faults = play(tmp_path, "hogs.Sleeper", 0.2)
    assert (played["clock"], faults) == ("fair", [])
    assert norths_times_ms(tmp_path)[2] > 140


def test_children_that_work_at_once_can_run_a_seat_out_of_time(tmp_path, fair_clock):
    _, faults = play(tmp_path, "hogs.Delegator", 0.26, "--move-time", 0.18)
    assert faults == [(0, 2, "timeout"), (2, 2, "timeout")]


def test_the_time_bank_pays_for_long_moves_until_it_is_empty(tmp_path, fair_clock):
    _, faults = play(tmp_path, "hogs.Borrower", 0.2, "--move-time", 0.1, "--time-bank", 0.25)
    assert faults == [(0, 6, "timeout")]
    with open_results(tmp_path / "out.hushroom") as results:
        (log,) = results.logs("Borrower")
    offered = [int(line) for line in log.text.splitlines()[:3]]
    assert offered == pytest.approx([350, 250, 150], abs=25)


def test_computing_out_of_turn_has_a_budget(tmp_path, fair_clock):
    bots = entrant(tmp_path, "hogs.Spinner", 5), entrant(tmp_path, "hogs.Steady", 0.01)
    played = hushroom_json("play", "guess-my-hand", *bots, "--out-of-turn-time", 0.05)
    (fault,) = played["games"][0]["faults"]
    assert (fault["seat"], fault["kind"]) == (0, "limit")
    assert "computed out of turn" in fault["message"]


def test_waiting_for_a_processor_is_not_charged(tmp_path, fair_clock):
    charges = play_overloaded(tmp_path, games_per_table=1, tables=2)
    assert charges.faults == []
    assert len(charges.times_ms) == 96 and min(charges.times_ms) >= 19


def test_where_waiting_cannot_be_measured_the_wall_clock_is_used_and_named(tmp_path):
    patch = """
        import os
        if "HUSHROOM_TOKEN" not in os.environ:
            from hushroom.isolation import tree
            tree.can_measure_waiting = lambda: False
    """
    other_system = {"PYTHONPATH": str(write(tmp_path / "site/sitecustomize.py", patch).parent)}
    played, faults = play(tmp_path, "hogs.Sleeper", 1.5, "--move-time", 0.5, env=other_system)
    assert played["clock"] == "wall"
    assert {(0, 2, "timeout"), (2, 2, "timeout")} <= set(faults)
    assert "Clock: wall" in hushroom("standings", tmp_path / "out.hushroom").stdout


def test_a_wait_in_the_kernel_stays_free_beside_a_sleep(tmp_path, fair_clock):
    # Until its child has opened the pipe, posix_spawn is in the state of a wait for the disk.
    bot = """
        import os, time
        from hushroom_sdk import EscapeBot

        def wait():
            os.mkfifo(pipe := os.path.expanduser("~/pipe"))
            if not os.fork():
                time.sleep(0.6)
                os.open(pipe, os.O_WRONLY)
                time.sleep(60)  # a process that ends would have the idle time forgiven anyway
            reading = (os.POSIX_SPAWN_OPEN, 0, pipe, os.O_RDONLY, 0)
            os.posix_spawnp("true", ["true"], os.environ, file_actions=[reading])

        class Waiter(EscapeBot):
            def grab(self, turn):
                for seconds in STEPS:
                    time.sleep(seconds) if seconds else wait()
                return 1

        Waiter.run()
    """
    flags = ("--players", 1, "--move-time", 0.5, "--setup-time", 0, "--max-turns", 1)
    for steps, faults in [([0, 0.15], []), ([0.15, 0], []), ([0, 1.5], ["timeout"])]:
        file = write(tmp_path / "bot.py", bot.replace("STEPS", str(steps)))
        (game,) = hushroom_json("play", "escape", file, *flags)["games"]
        assert [fault["kind"] for fault in game["faults"]] == faults
