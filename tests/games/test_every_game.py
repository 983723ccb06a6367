"""What must hold for any registered game. A new game adds a mover and a twin here."""

import copy
import json
import random
from unittest import mock

import jsonschema
import pytest

from hushroom import environment
from hushroom.games.chance import Chance
from hushroom.games.escape.rules import Numbering, Room
from hushroom.games.guess_my_hand.rules import DECK, CardTable
from hushroom.games.registry import find_game, game_names
from hushroom.games.state import advance
from hushroom_protocol import decode, encode, messages
from tests.support import ROOT

SCHEMA = json.loads((ROOT / "protocol/hushroom_protocol/schema.json").read_text())
JUNK = [True, 0, -1, 10**9, 2.0, "", "ZZ", b"TH", [], [[]], [{}], ["2C", "2C"], {}, {"a": 1}]


def escape_move(state, seat, rng):
    legal = [h for h in range(1, state.size + 1) if state.check(seat, h) is None]
    return rng.choice(legal)


def card_move(state, seat, rng):
    return rng.sample(DECK, 13 - state.turn) if state.guessing else rng.choice(state.hands[seat])


def escape_twin(state, lineup, steps, seat, rng):
    """The seats and the room's handles are renumbered, and so are the others' private names."""
    size = state.size
    new_seat, new_handle = rng.sample(range(size), size), rng.sample(range(size), size)
    numberings = [Numbering.drawn(s, size, Chance(str(rng.random()))) for s in range(size)]
    own = state.numberings[seat]
    players = [own.players[new_seat.index(s)] for s in range(size)]
    numberings[new_seat[seat]] = Numbering([new_handle[h] for h in own.handles], players)
    twin_steps = [
        {
            new_seat[s]: 1
            + numberings[new_seat[s]].handles.index(new_handle[state.numberings[s].handles[m - 1]])
            for s, m in step.items()
        }
        for step in steps
    ]
    return Room(lineup, numberings, Chance("other")), twin_steps, new_seat[seat]


def card_twin(state, lineup, steps, seat, rng):
    """The others guess differently, and the opponents swap the cards that they have yet to show."""
    hands = copy.deepcopy(state.hands)
    shown = {move for step in steps for move in step.values() if isinstance(move, str)}
    if len(steps) < 60:  # after the last step the referee exposes the rest
        left, right = hands[(seat + 1) % 4], hands[(seat + 3) % 4]
        places = [(hand, i) for hand in (left, right) for i, c in enumerate(hand) if c not in shown]
        cards = [hand[i] for hand, i in places]
        for (hand, i), card in zip(places, rng.sample(cards, len(cards)), strict=True):
            hand[i] = card
    twin_steps = [
        {
            s: rng.sample(DECK, len(move)) if s != seat and isinstance(move, list) else move
            for s, move in step.items()
        }
        for step in steps
    ]
    return CardTable(hands, Chance("other")), twin_steps, seat


KITS = {
    "escape": (
        escape_move,
        escape_twin,
        lambda rng: {"players": rng.randint(1, 7), "max_turns": 30},
    ),
    "guess-my-hand": (card_move, card_twin, lambda rng: {}),
}
every_game = pytest.mark.parametrize("name", game_names())


def begin(name, rng):
    game = find_game(name)
    settings = {each.name: each.default for each in game.play_settings} | KITS[name][2](rng)
    lineup = game.lineup(["a", "b"][: min(2, settings.get("players", 2))], settings)
    return game.begin(lineup, Chance(str(rng.random()))), lineup


def random_steps(name, state, rng):
    state, steps = copy.deepcopy(state), []
    while pending := state.pending():
        steps.append({seat: KITS[name][0](state, seat, rng) for seat in pending})
        state.apply(steps[-1])
    return steps


def sent_to(seat, name, state, steps):
    state = copy.deepcopy(state)
    sent = [messages.start(name, 0, None, state.start_view(seat))]
    for step in [*steps, None]:
        if seat in state.pending():
            sent.append(messages.act(len(sent), state.turn, None, state.act_view(seat)))
        if step:
            state.apply(step)
    if not state.pending():
        outcome = state.outcome()
        # A score is the partnership's, and is only told once the game is over.
        sent.append(messages.end(outcome.name, None, state.end_view(seat)))
    return copy.deepcopy(sent)


def observed_by(seat, name, state, steps):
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


def leaks(name, rounds, shown=sent_to):
    rng = random.Random(2)
    for _ in range(rounds):
        state, lineup = begin(name, rng)
        steps = random_steps(name, state, rng)
        steps = steps[: rng.choice([len(steps), rng.randint(0, len(steps))])]
        seat = rng.randrange(len(lineup.sides))
        twin, twin_steps, twin_seat = KITS[name][1](state, lineup, steps, seat, rng)
        if shown(seat, name, state, steps) != shown(twin_seat, name, twin, twin_steps):
            return True
    return False


@every_game
def test_changing_what_a_seat_must_not_know_leaves_its_messages_unchanged(name):
    assert not leaks(name, rounds=150)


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
    honest = rules.act_view
    monkeypatch.setattr(rules, "act_view", lambda s, seat: honest(s, seat) | {"x": secret(s, seat)})
    assert leaks(name, rounds=20)


@every_game
def test_it_leaves_its_observations_and_rewards_in_an_environment_unchanged_too(name):
    assert not leaks(name, rounds=40, shown=observed_by)


@pytest.mark.parametrize(
    ("name", "rules", "secret"),
    [
        ("escape", Room, lambda room, seat: {"others": [s + 1 for s in room._crowd_of[seat]]}),
        ("guess-my-hand", CardTable, lambda table, seat: {"correct": table._correct[seat - 2]}),
    ],
)
def test_the_leak_test_finds_a_leak_in_an_environment(name, rules, secret, monkeypatch):
    honest = rules.act_view
    monkeypatch.setattr(rules, "act_view", lambda s, seat: honest(s, seat) | secret(s, seat))
    assert leaks(name, rounds=20, shown=observed_by)


@every_game
def test_random_playouts_end_and_survive_junk_substitutes_and_lost_seats(name):
    rng = random.Random(1)
    for _ in range(40):
        state, lineup = begin(name, rng)
        for _ in range(1000):
            if not (pending := state.pending()):
                break
            moves = {}
            for seat in pending:
                assert isinstance(state.check(seat, rng.choice(JUNK)), str)
                move, sentence = state.substitute(seat)
                assert sentence.endswith(".") and (move is None or state.check(seat, move) is None)
                moves[seat] = move if rng.random() < 0.1 else KITS[name][0](state, seat, rng)
            assert all(isinstance(line, str) for line in state.narrate(moves))
            advance(state, moves, [pending[0]] if rng.random() < 0.02 else [])
        assert not state.pending()
        scores = state.outcome().scores
        assert len(
            {(side, score) for side, score in zip(lineup.sides, scores, strict=True)}
        ) == len(lineup.teams)


@every_game
def test_every_message_fits_the_schema_and_the_codec(name):
    rng = random.Random(3)
    validator = jsonschema.Draft202012Validator(SCHEMA)
    for _ in range(4):
        state, _ = begin(name, rng)
        for message in sent_to(0, name, state, random_steps(name, state, rng)):
            validator.validate(message)
            assert decode(encode(message)) == message


@every_game
def test_looking_at_a_game_does_not_change_it(name):
    rng = random.Random(4)
    state, lineup = begin(name, rng)
    untouched = copy.deepcopy(state)
    for step in random_steps(name, state, rng):
        for seat in state.pending():
            state.act_view(seat), state.check(seat, "junk"), state.substitute(seat)
        state.apply(step)
        untouched.apply(step)
    assert state.outcome() == untouched.outcome()
    assert all(state.end_view(s) == untouched.end_view(s) for s in range(len(lineup.sides)))
