"""The environments keep their libraries' contracts, and play the referee's own games."""

import pickle
import random
import subprocess
import sys
import zlib
from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import hushroom
from hushroom import InputError, environment
from hushroom_sdk import DECK, SEATS, EscapeBot
from hushroom_sdk.learning import PolicyBot

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
ROOM = {"players": 4, "max_turns": 30}
GAMES = {"escape": ROOM, "guess-my-hand": {}}
every_game = pytest.mark.parametrize("game", GAMES)


def policy(seen):
    """Legal, and changed by any change in the observation."""
    legal = np.flatnonzero(seen["action_mask"])
    return legal[zlib.crc32(seen["observation"].tobytes()) % len(legal)]


def spy_for(name):
    class Spy(PolicyBot):
        game, log = name, []

        def start(self):
            self.requests, self.actions = [], []

        def act(self, request):
            self.requests.append(request)
            return super().act(request)

        def choose(self, seen):
            self.log.append((seen, self.setup, [*self.requests], [*self.actions]))
            self.actions.append(policy(seen))
            return self.actions[-1]

    return Spy


@every_game
@pytest.mark.parametrize("bots", [None, "random", ["example", None, "random", None]])
def test_pettingzoos_own_tests_pass(game, bots):
    make = partial(environment, game, bots=bots, **GAMES[game])
    api_test(make(), num_cycles=100)
    seed_test(make, num_cycles=100)


@pytest.mark.parametrize("players", [1, 2, 5])
def test_pettingzoos_tests_of_the_parallel_kind_pass(players):
    make = partial(environment, "escape", players=players, parallel=True)
    parallel_api_test(make())
    parallel_seed_test(make)


@every_game
@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
def test_gymnasiums_own_check_passes(game):
    check_env(environment(game, bots="random", gymnasium=True, render_mode="ansi", **GAMES[game]))


@every_game
def test_a_policy_sees_and_scores_the_same_as_a_bot_as_in_training(game):
    spy, sign = spy_for(game), -1 if game == "escape" else 1
    bots = [spy] if game == "escape" else [spy, spy]
    played = hushroom.play(game, bots, games=3, seed=7, in_process=True, **GAMES[game])
    env, observations = environment(game, **GAMES[game]), []
    for result in played.games:
        env.reset(seed=7 if result.deal == 1 else None)
        totals = dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            seen, reward, over, _, info = env.last()
            totals[agent] += sign * reward
            assert info == ({"outcome": result.outcome} if over else {})
            observations += [] if over else [seen]
            env.step(None if over else policy(seen))
        assert [*totals.values()] == result.scores
    np.testing.assert_equal(observations, [seen for seen, *_ in spy.log])


@pytest.mark.parametrize("kind", ["parallel", "gymnasium"])
def test_the_other_kinds_play_the_games_that_play_does_beside_the_same_bots(kind):
    bots = [spy_for("escape"), "example", "random", "polite"]
    played = hushroom.play("escape", bots, games=5, seed=3, in_process=True, **ROOM)
    env = environment("escape", bots=[None, *bots[1:]], **{kind: True}, **ROOM)
    for result in played.games:
        seen, total, over = env.reset(seed=3 if result.deal == 1 else None)[0], 0, False
        while not over:
            if kind == "parallel":
                seen, *rest = env.step({"player_0": policy(seen["player_0"])})
                reward, over, *_ = (each["player_0"] for each in rest)
            else:
                assert env.action_masks().tolist() == seen["action_mask"].tolist()
                seen, reward, over, *_ = env.step(policy(seen))
            total += reward
        assert -total == result.scores[0]


def test_a_rooms_observation_gives_back_the_seats_messages():
    spy = spy_for("escape")
    hushroom.play("escape", [spy, "random"], games=4, seed=1, in_process=True, **ROOM)
    assert any(requests[-1]["others"] for _, _, requests, _ in spy.log)
    for seen, _, (*_, request), _ in spy.log:
        held, others, (inverse, share, coordinated) = np.split(seen["observation"], [4, 8])
        numbers = [[*np.flatnonzero(each) + 1] for each in (held, others, 1 - seen["action_mask"])]
        alone = [[request[key]] if request[key] else [] for key in ("held", "forbidden")]
        assert numbers == [alone[0], request["others"], alone[1]]
        assert (round(1 / inverse), round(share * 30), coordinated) == (request["turn"],) * 2 + (0,)


def test_a_card_tables_observation_gives_back_the_seats_messages():
    spy = spy_for("guess-my-hand")
    hushroom.play("guess-my-hand", ["random", spy], seed=1, in_process=True)
    assert len(spy.log) == 2 * (12 + 78)
    for seen, start, requests, actions in spy.log:
        parts = np.split(seen["observation"], [52, 260, 884, 896, 900, 901])
        hand, exposed, guesses, correct, seat, turn, guessing = parts
        own, request = seat.argmax(), requests[-1]
        exposed = exposed.reshape(4, 52)
        told = sorted(
            (round(exposed[row, card] * 13), (own + row) % 4, DECK[card])
            for row, card in np.argwhere(exposed)
        )
        assert [[SEATS[s], c] for _, s, c in told] == [e for r in requests for e in r["exposed"]]
        assert [DECK[card] for card in np.flatnonzero(hand + exposed[0])] == start["hand"]
        counts = [each["correct"] for each in requests[2::2]]
        assert (correct * 12).round().tolist() == counts + [0] * (12 - len(counts))
        assert (SEATS[own], round(turn[0] * 13)) == (start["seat"], request["turn"])
        assert guessing == (request["ask"] == "guess")
        rows = guesses.reshape(12, 52)
        for number, row in enumerate(rows, 1):
            picked, actions = actions[1 : 14 - number], actions[14 - number :]
            assert sorted(picked) == np.flatnonzero(row).tolist()
        legal = 1 - rows[request["turn"] - 1] if guessing else hand
        assert seen["action_mask"].tolist() == legal.tolist()


@every_game
def test_the_referee_faults_just_the_moves_that_the_mask_forbids(game):
    env, rng = environment(game, bots="random", gymnasium=True, **GAMES[game]), random.Random(1)
    found = set()
    for seed in range(6):
        (seen, _), over, masked = env.reset(seed=seed), False, False
        while not over:
            action = rng.randrange(env.action_space.n)
            masked |= not seen["action_mask"][action]
            before = seen["observation"][-2:]
            seen, _, over, _, info = env.step(action)
            if over or game == "escape" or (seen["observation"][-2:] != before).any():
                assert ("fault" in info) == masked
                found.add(masked)
                masked = False
    assert found == {True, False}


class Lost(EscapeBot):
    def grab(self, turn):
        return 0


class Noisy(EscapeBot):
    def grab(self, turn):
        assert turn.number < 3, "its own mistake"
        return random.choice(turn.legal) + 0 * np.random.randint(5)


def test_a_game_that_another_seat_abandons_is_truncated():
    env = environment("escape", players=3, max_faults=1, bots=Lost, gymnasium=True)
    env.reset()
    assert env.step(0)[1:] == (0, False, True, {"outcome": "abandoned"})


def test_bots_leave_the_trainers_generators_alone_and_their_errors_reach_it():
    env = environment("escape", players=9, bots=Noisy, gymnasium=True)
    state = random.getstate(), np.random.get_state()
    env.reset(seed=1)
    env.step(0)
    with pytest.raises(AssertionError, match="its own mistake"):
        env.step(1)
    np.testing.assert_equal((random.getstate(), np.random.get_state()), state)
    with pytest.raises(InputError, match="Call reset"):
        env.step(0)
    assert env.reset()[0] in env.observation_space


def test_an_environment_can_be_sent_to_a_worker_and_tells_its_game():
    env = environment("guess-my-hand", bots="random", render_mode="ansi")
    env.reset(seed=1)
    copy = pickle.loads(pickle.dumps(env))
    copy.reset(seed=1)
    action = policy(env.last()[0])
    env.step(action), copy.step(action)
    assert copy.render() == env.render() and f"North exposes {DECK[action]}" in env.render()


@pytest.mark.parametrize(
    ("game", "keywords", "advice"),
    [
        ("escape", {}, "players=5"),
        ("escape", {"player": 3}, "Did you mean `players`"),
        ("escape", {"players": 3, "bots": [None, "random"]}, "has 3 seats"),
        ("escape", {"players": 2, "bots": ["random", "random"]}, "must be None"),
        ("escape", {"players": 2, "bots": {1: "random"}}, "is not a bot"),
        ("escape", {"players": 2, "bots": "randm"}, "Did you mean `random`"),
        ("escape", {"players": 2, "gymnasium": True}, 'bots="random"'),
        ("escape", {"players": 2, "gymnasium": True, "parallel": True}, "for one"),
        ("escape", {"players": 2, "render_mode": "human"}, "ansi"),
        ("guess-my-hand", {"parallel": True}, "take turns"),
        ("guess-my-hand", {"bots": Lost}, "plays escape"),
    ],
)
def test_a_wrong_argument_is_refused_with_the_remedy(game, keywords, advice):
    with pytest.raises(InputError, match=advice):
        environment(game, **keywords)


@pytest.mark.parametrize("action", [-1, 3, 1.0, None, "1"])
def test_an_action_outside_the_space_is_refused_and_the_game_goes_on(action):
    env = environment("escape", players=3)
    with pytest.raises(InputError, match="Call reset"):
        env.step(0)
    env.reset()
    with pytest.raises(InputError, match=r"player_0: .* from 0 to 2"):
        env.step(action)
    env.step(np.array(2))
    assert env.agent_selection == "player_1"


def test_without_the_extra_it_says_what_to_install():
    script = "import sys, hushroom; sys.modules['pettingzoo'] = None; hushroom.environment('x')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "need pettingzoo" in done.stderr and "pip install '.[rl]'" in done.stderr
