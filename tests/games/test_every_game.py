"""Our games pass `check-game` as any other must, and keep the promises that only they make."""

import copy
import json
from functools import cache
from unittest import mock

import jsonschema
import pytest

from hushroom import check_game, environment
from hushroom.commands.check_game.leaks import twins, vet_leaks
from hushroom.commands.check_game.playouts import playouts
from hushroom.games.escape.rules import Room
from hushroom.games.guess_my_hand.rules import DECK, CardTable
from hushroom.games.mistakes import GameMistake
from hushroom.games.registry import find_game
from hushroom.match.conditions import Conditions
from hushroom.match.match import Match, Setup, judge
from hushroom.match.seat import Answer
from hushroom_protocol import decode, encode, messages, read_bot_message
from tests.support import ROOT

SCHEMA = json.loads((ROOT / "protocol/hushroom_protocol/schema.json").read_text())
JUNK = [True, 0, -1, 10**9, 2.0, "", "ZZ", b"TH", [], [[]], [{}], ["2C", "2C"], {}, {"a": 1}]
SETTINGS = {
    "escape": [{"players": players, "max_turns": 30} for players in (2, 4, 7)],
    "guess-my-hand": [{}],
}
every_game = pytest.mark.parametrize("name", SETTINGS)


@cache
def played(name):
    game = find_game(name)
    defaults = {each.name: each.default for each in game.play_settings}
    lineups = [game.lineup(["a", "b"], defaults | each) for each in SETTINGS[name]]
    return [each for lineup in lineups for each in playouts(game, lineup, "1", 12 // len(lineups))]


def observed_by(name, state, steps, seat):
    """In an environment: all that the agent is given on its turns, and what it sees between."""
    settings = state._lineup.options if name == "escape" else {}
    env, agent, seen = environment(name, **settings), f"player_{seat}", []
    with mock.patch.object(find_game(name), "begin", return_value=copy.deepcopy(state)):
        env.reset()
    moves = [step[each] for step in steps for each in sorted(step)]
    parts = [part for move in moves for part in (move if type(move) is list else [move])]
    between = [env.observe(agent)["observation"].tobytes()]
    for part in parts:
        if env.agent_selection == agent:
            observation, *rest = env.last()
            seen.append([each.tobytes() for each in observation.values()] + rest)
        env.step(DECK.index(part) if part in DECK else part - 1)
        between.append(env.observe(agent)["observation"].tobytes())
    return seen, [*dict.fromkeys(between)], env.infos[agent], env.terminations[agent]


def leaks_in_an_environment(name):
    pairs = twins(find_game(name), played(name)[::2])  # an agent cannot fault
    return any(observed_by(name, *place) != observed_by(name, *twin) for place, twin in pairs)


@every_game
def test_it_passes_check_game(name):
    report = check_game(name, games=16)
    assert ("leaks" in report.tests, report.notes) == (True, [])


@pytest.mark.parametrize(
    ("name", "rules", "secret"),
    [
        ("escape", Room, lambda room, seat: seat),
        ("escape", Room, lambda room, seat: room.numberings[seat].handles[0]),
        ("guess-my-hand", CardTable, lambda table, seat: table._totals[seat % 2]),
        ("guess-my-hand", CardTable, lambda table, seat: table.hands[seat - 1][0]),
    ],
)
def test_the_leak_test_finds_a_planted_leak(name, rules, secret, monkeypatch):
    games, honest = played(name), rules.act_view
    monkeypatch.setattr(rules, "act_view", lambda s, seat: honest(s, seat) | {"x": secret(s, seat)})
    with pytest.raises(GameMistake, match="'x' differs"):
        vet_leaks(find_game(name), games)


@every_game
def test_twins_get_the_same_observations_and_rewards_in_an_environment_too(name):
    assert not leaks_in_an_environment(name)


@pytest.mark.parametrize(
    ("name", "rules", "secret"),
    [
        ("escape", Room, lambda room, seat: {"others": [s + 1 for s in room._crowd_of[seat]]}),
        ("guess-my-hand", CardTable, lambda table, seat: {"correct": table._correct[seat - 2]}),
    ],
)
def test_the_leak_test_finds_a_leak_in_an_environment(name, rules, secret, monkeypatch):
    played(name)
    honest = rules.act_view
    monkeypatch.setattr(rules, "act_view", lambda s, seat: honest(s, seat) | secret(s, seat))
    assert leaks_in_an_environment(name)


@every_game
def test_every_message_fits_the_schema_and_the_codec(name):
    validator = jsonschema.Draft202012Validator(SCHEMA)
    for playout in played(name)[-2:]:
        for _, message in playout.sent:
            validator.validate(message)
            assert decode(encode(message)) == message


@every_game
def test_all_junk_is_refused_and_the_seats_of_a_side_share_a_score(name):
    for playout in played(name):
        setup, record, _ = playout.recording
        assert len({*zip(setup.lineup.sides, record.scores, strict=True)}) == 2
        state = playout.begin(find_game(name))
        for moves in playout.steps[: record.losses[0].step if record.losses else 10]:
            assert all(state.check(seat, junk) for seat in moves for junk in JUNK)
            state.apply(moves)


@every_game
def test_asking_for_a_substitute_is_giving_up_the_move(name):
    match = Match(Setup(name, played(name)[0].recording.setup.lineup, "1", Conditions()), 1)
    answer = Answer(read_bot_message(encode(messages.substitute(1))))
    assert judge(match.state, 0, answer) == ("illegal", "gave up its move by sending nil")
