"""A stored game in a room too big to launch in a test, played by the referee's own substitutes."""

from dataclasses import asdict

from hushroom.games import Division
from hushroom.games.chance import deal_chance
from hushroom.games.registry import find_game
from hushroom.match.conditions import Conditions
from hushroom.match.record import GameRecord, Played, Recorder, Thinking
from hushroom.results.reader import Team
from hushroom.results.store import BatchPlan, open_store


def write_big_room(file, players, turns):
    game = find_game("escape")
    options = {"players": players, "mode": None, "max_turns": turns, "max_faults": 20}
    lineup = game.lineup(["crowd"], options)
    state, recorder = game.begin(lineup, deal_chance("big", 1)), Recorder()
    while seats := state.pending():
        moves = {seat: state.substitute(seat)[0] for seat in seats}
        recorder.add_step([*moves.values()])
        recorder.times.extend([1] * players)
        state.apply(moves)
    thinking = [Thinking(len(recorder.times), len(recorder.times), 1)]
    record = GameRecord(
        1, *state.outcome(), [], [], [], [1] * players, thinking, *recorder.packed()
    )
    with open_store(file) as store:
        store.begin("play", game.name, "big", asdict(Conditions()))
        division = Division("play", game.title, (lineup,), game.labels(lineup))
        store.set_field([Team("crowd", bot="hash")], {}, [division], [])
        plan = BatchPlan("key", division.name, lineup, ["hash"], ["crowd"], range(1, 2))
        store.add(plan, Played([record], [], "process", "fair", 0.0))
    return file
